"""The real data sets that a template can draw without naming one."""

from typing import NamedTuple


class Study(NamedTuple):
    """`numbers` and `groups` are columns that it makes sense to predict `outcome` from."""

    dataset: str
    rows: str  # as in "80 flats in Munich"
    row: str  # as in "one flat"
    outcome: str
    numbers: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


# Percentages that are above 100 in a row of the published data, by mistake.
MISRECORDED = {"colleges": ("grad_rate", "phd")}

# fmt: off
STUDIES = (
    Study("munich_rent", "apartments in Munich", "apartment", "rent",
          ("size", "rooms"), ("location", "central_heating", "upmarket_kitchen")),
    Study("saratoga", "houses in Saratoga County", "house", "price",
          ("livingArea", "age", "bedrooms", "bathrooms"), ("fuel", "centralAir")),
    Study("sacramento", "homes sold near Sacramento", "home", "price",
          ("sqft", "beds", "baths"), ("city",)),
    Study("ames", "houses sold in Ames, Iowa", "house", "Sale_Price",
          ("Gr_Liv_Area", "Bedroom_AbvGr"), ("Neighborhood",)),
    Study("galton", "adults measured in the 1880s", "adult", "height",
          ("father", "mother"), ("sex",)),
    Study("cps85", "US workers in 1985", "worker", "wage",
          ("educ", "exper"), ("union", "married", "sector")),
    Study("ma_schools", "high schools in Massachusetts", "school", "average_sat_math",
          ("perc_disadvan",), ("size",)),
    Study("mpg", "car models", "car", "hwy", ("displ", "cyl"), ("car_class",)),
    Study("three_cars", "used cars", "car", "Price", ("Mileage", "Age"), ("CarType",)),
    Study("penguins", "penguins", "penguin", "body_mass_g",
          ("flipper_length_mm", "bill_length_mm", "bill_depth_mm"), ("species", "sex")),
    Study("mario_kart", "auctions of a video game", "auction", "total_pr",
          ("wheels", "duration", "n_bids"), ("cond", "stock_photo")),
    Study("concrete", "concrete mixes", "mix", "compressive_strength",
          ("cement", "water", "age", "superplasticizer")),
    Study("colleges", "US colleges in 1995", "college", "grad_rate",
          ("top10perc", "s_f_ratio", "perc_alumni"), ("private",)),
    Study("api_schools", "schools in California", "school", "score",
          ("meals", "english_learners", "enrolled"), ("school_type",)),
    Study("un_members", "countries", "country", "life_expectancy_2022",
          ("fertility_rate_2022", "obesity_rate_2016"), ("continent",)),
)
# fmt: on
