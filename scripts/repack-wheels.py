"""Packs this interpreter's installed packages into wheels, so that installers have an index without PyPI."""

import re
import sys
import zipfile
from importlib.metadata import Distribution, distributions
from pathlib import Path

WRITTEN_BY_INSTALLER = {"RECORD", "INSTALLER", "REQUESTED", "direct_url.json"}


def repack(package: Distribution, folder: Path) -> None:
    wheel = package.read_text("WHEEL")
    if not wheel or not package.files:
        return
    tag = re.findall(r"^Tag: (\S+)", wheel, re.MULTILINE)[-1]
    name = re.sub(r"[-_.]+", "_", package.name).lower()
    files = [
        file
        for file in package.files
        if file.parts[0] != ".." and file.suffix != ".pyc" and file.name not in WRITTEN_BY_INSTALLER and file.locate().is_file()
    ]
    info = next(file.parts[0] for file in files if file.parts[0].endswith(".dist-info"))
    with zipfile.ZipFile(folder / f"{name}-{package.version}-{tag}.whl", "w", strict_timestamps=False) as archive:
        for file in files:
            archive.write(file.locate(), str(file))
        archive.writestr(f"{info}/RECORD", "".join(f'"{file}",,\n' for file in [*files, f"{info}/RECORD"]))


target = Path(sys.argv[1])
target.mkdir()
for found in distributions():
    repack(found, target)
