import hashlib
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from course_utils import paths
from course_utils.book import assets
from course_utils.errors import CourseError


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A package whose download is a local tarball, with an empty cache."""
    (tmp_path / "package").mkdir()
    for name in ("used.js", "unused.js", "LICENSE"):
        (tmp_path / "package" / name).touch()
    with tarfile.open(tmp_path / "p.tgz", "w:gz") as archive:
        archive.add(tmp_path / "package", "package")
    data = (tmp_path / "p.tgz").read_bytes()

    def download(_, scratch):
        (scratch / "p.tgz").write_bytes(data)
        return scratch / "p.tgz"

    monkeypatch.setattr(assets, "_download", download)
    monkeypatch.setattr(paths, "cache", lambda name: tmp_path / "cache" / name)
    return assets.Package("p", "1.0.0", hashlib.sha256(data).hexdigest(), "MIT", ("used.js",))


def test_fetching_at_once_leaves_one_copy_of_the_files_used(package):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(assets.fetch, [package] * 4))
    assert list(package.folder.parent.iterdir()) == [package.folder]
    assert sorted(path.name for path in package.folder.iterdir()) == ["LICENSE", "used.js"]


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(package):
    with pytest.raises(CourseError, match="does not match its checksum"):
        assets.fetch(replace(package, sha256="0" * 64))
    assert list(package.folder.parent.iterdir()) == []


def test_a_first_build_with_no_network_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "cache", lambda name: tmp_path / name)
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "empty"))
    with pytest.raises(CourseError, match="needs a network connection"):
        assets.install(tmp_path / "vendor")
