import re

import numpy as np


class World:
    """The endless data that some arrows would make, each variable with its own noise."""

    def __init__(self, arrows):
        self.names = sorted({name for arrow in arrows for name in arrow[:2]})
        weights = np.zeros((len(self.names),) * 2)
        for cause, effect, weight in arrows:
            weights[self.names.index(effect), self.names.index(cause)] = weight
        self.effects = np.linalg.inv(np.eye(len(weights)) - weights)
        self.covariance = self.effects @ self.effects.T

    def slope(self, y, x, *controls):
        """The slope of x, and its variance for a single row."""
        outcome, *columns = map(self.names.index, (y, x, *controls))
        inverse = np.linalg.inv(self.covariance[np.ix_(columns, columns)])
        shared = self.covariance[columns, outcome]
        noise = self.covariance[outcome, outcome] - shared @ inverse @ shared
        return (inverse @ shared)[0], noise * inverse[0, 0]

    def is_right(self, y, x, *controls):
        total = self.effects[self.names.index(y), self.names.index(x)]
        return np.isclose(self.slope(y, x, *controls)[0], total)


def with_weights(links):
    return World([(*link, 0.5 + position**0.5 / 7) for position, link in enumerate(links)])


def read_story(item):
    world = with_weights(re.findall(r"`(\w+)` affects `(\w+)`", item.scene[0]))
    x, y = re.search(r"effect of `(\w+)` on `(\w+)`", item.scene[0]).groups()
    (z,) = set(world.names) - {x, y}
    assert f"`{z}`" in item.question
    return world, x, y, z


def role_of_a_third_variable(item):
    world, x, y, z = read_story(item)
    if not world.is_right(y, x):
        assert world.is_right(y, x, z)
        return "confounder, so prefer the model with it"
    if world.is_right(y, x, z):
        assert item.scene[1].std_error[1] < item.scene[1].std_error[0]
        return "driver, so prefer the model with it"
    role = "mediator" if f"`{z}` affects" in item.scene[0] else "collider"
    return f"{role}, so prefer the model without it"


def controls_from_a_diagram(item):
    world = with_weights(re.findall(r"(\w) to (\w)", item.scene[1].alt))
    return lambda option: world.is_right("Y", "X", *option.split(" and "))


def effect_along_the_arrows(item):
    columns = re.findall(r"\w+", item.question.split("`")[1])
    return World(item.scene[1].to_numpy()).slope(*columns)[0]


def judge_a_proposed_control(item):
    return "accept" if "before the coin" in item.scene[0] else "reject"


def gap_made_by_selection(item):
    table = item.scene[1]
    first, second, people, chance = table.columns
    counts = table[people].to_numpy()
    assert counts[0] * counts[3] == counts[1] * counts[2]
    is_left_out = f"not {chance.removeprefix('% ')}" in item.question
    kept = table[people] * (100 - table[chance] if is_left_out else table[chance])
    rows = table[first] == ("no" if f"not {first}" in item.question else "yes")
    return 100 * np.average(table[second][rows] == "yes", weights=kept[rows])


def what_a_control_does(item):
    world, x, y, z = read_story(item)
    if not world.is_right(y, x):
        return "biased before"
    if not world.is_right(y, x, z):
        return "now it is biased"
    return "more precise" if world.slope(y, x, z)[1] < world.slope(y, x)[1] else "less precise"
