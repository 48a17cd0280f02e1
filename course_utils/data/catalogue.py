"""The course's data sets, as data/catalogue.toml describes them."""

import os
import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from course_utils import paths
from course_utils.display import Layout, Table
from course_utils.errors import CourseError

PUBLISHER = (
    "https://raw.githubusercontent.com/jgscott/DSGI/579988898ca80e70e4e6ae33d162c38f61da00d5/data/"
)


@cache
def entries() -> dict[str, dict[str, Any]]:
    """The whole catalogue, by name. Its first lines explain the fields."""
    return tomllib.loads((paths.DATA / "catalogue.toml").read_text(encoding="utf-8"))


def load(name: str) -> pd.DataFrame:
    """One of the course's data sets, with its categories in teaching order.

    Each call gives a fresh copy, so change it as you like. `datasets()` lists the names.
    Those that start with `scott_` are downloaded on first use; the rest need no internet.

    >>> schools = load("ma_schools")
    >>> schools.shape
    (332, 4)
    >>> list(schools["size"].cat.categories)
    ['small', 'medium', 'large']

    Plots take their axis labels from the table's `attrs`:

    >>> schools.attrs["labels"]["perc_disadvan"]
    'Disadvantaged students (%)'
    """
    name = _known(name)
    entry = entries()[name]
    columns = entry["columns"]
    data = pd.read_csv(
        _download(entry) if entry["use"] == "download" else paths.DATA / f"{name}.csv",
        encoding=entry.get("encoding", "utf-8"),
        dtype={
            column: pd.CategoricalDtype(about["levels"])
            for column, about in columns.items()
            if "levels" in about
        },
    )[list(columns)].copy()  # in one block, or pandas warns that a wide table is fragmented
    data.attrs["labels"] = {
        column: f"{about['label']} ({about['unit']})" if "unit" in about else about["label"]
        for column, about in columns.items()
    }
    data.attrs["dataset"] = name
    return data


def column_label(data: pd.DataFrame, column: str) -> str:
    """A column's label, or its bare name if it has none or its numbers were changed after loading.

    pandas keeps `attrs` when a column is overwritten, and the old unit would then be wrong.

    >>> flats = load("munich_rent")
    >>> column_label(flats.head(), "rent"), column_label(flats.assign(rent=flats.rent * 12), "rent")
    ('Monthly rent (euros)', 'rent')
    """
    label = data.attrs.get("labels", {}).get(column, column)
    if label != column and data.attrs.get("dataset") in entries():
        original = _original(data.attrs["dataset"])
        if label == original.attrs["labels"].get(column) and data[column].dtype.kind in "iuf":
            return label if data[column].dropna().isin(original[column]).all() else column
    return label


@cache
def _original(name: str) -> pd.DataFrame:
    return load(name)


class _Listing(Table):
    """A table in which to look things up, so that no row is left out."""

    def _layout(self, *, whole: bool = True) -> Layout:
        return super()._layout(whole=whole)


def datasets(name: str | None = None) -> Table:
    """The data sets that `load` knows or, given a name, that data set's columns.

    >>> datasets().set_index("name").title["galton"]
    'Heights of parents and their adult children, 1880s'
    >>> datasets("five_people")[["column", "unit"]].values.tolist()
    [['age', 'years'], ['income', 'dollars']]
    """
    if name is None:
        fields = ["title", "rows", "use", "citation", "licence"]
        return _Listing(
            {"name": name} | {field: entry[field] for field in fields}
            for name, entry in entries().items()
        )
    entry = entries()[_known(name)]
    table = _Listing(
        {
            "column": column,
            "meaning": ". ".join(about[key] for key in ["label", "meaning"] if key in about),
            "unit": about.get("unit", ""),
            "levels": ", ".join(about.get("levels", [])),
        }
        for column, about in entry["columns"].items()
    )
    return table.with_notes(
        f"{entry['title']}: {entry['rows']:,} rows. {entry.get('caution', '')}".strip(),
        f"Source: {entry['citation']}. Licence: {entry['licence']}.",
    )


def _known(name: str) -> str:
    """The catalogue's spelling of `name`."""
    if not isinstance(name, str | os.PathLike):
        raise CourseError('Give the data set\'s name in quotes, as in cu.load("evals").')
    typed = str(name).strip()
    spelling = typed.lower().replace("-", "_").replace(" ", "_")
    if spelling in entries():
        return spelling
    containing = [known for known in entries() if known in spelling or spelling in known]
    close = get_close_matches(spelling, entries(), n=1, cutoff=0.75) or containing
    close = close or get_close_matches(spelling, entries(), n=1)
    message = f'There is no data set called "{typed}".'
    if close and spelling:
        message += f' Did you mean "{close[0]}"?'
    if Path(typed).suffix:
        message += f" For a file of your own, use cu.read_data({typed!r})."
    raise CourseError(f"{message} cu.datasets() lists them all.")


def _download(entry: dict[str, Any]) -> Path:
    """The publisher's file, fetched unless a copy with the right checksum is already here."""
    import pooch

    folder = Path(os.environ.get("COURSE_DOWNLOADS") or paths.cache("downloads")).expanduser()
    file, address = folder / entry["file"], PUBLISHER + entry["file"]
    if file.exists():
        if pooch.file_hash(file) == entry["sha256"]:
            return file
        # pooch would replace it, and it may hold someone's edits.
        raise CourseError(
            f"{file} is not the file that the publisher released: it was edited or damaged. "
            "Move or rename it, then try again to download a fresh copy."
        )
    try:
        pooch.retrieve(address, f"sha256:{entry['sha256']}", fname=file.name, path=folder)
    except ValueError:
        raise CourseError(
            f"What came from {address} is not the file that the publisher released, so it was "
            "not kept. A Wi-Fi sign-in page can cause this: sign in, then try again."
        ) from None
    except OSError as error:
        raise CourseError(
            f"{file.name} is downloaded on first use, and that failed ({type(error).__name__}). "
            f"Check that you are online and can write to {folder}, then try again. Or save "
            f"{address} in a folder, and name that folder in the environment variable "
            "COURSE_DOWNLOADS."
        ) from None
    return file
