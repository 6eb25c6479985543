"""Builds the wheel and the source distribution (PEP 517) with the project's own autotools build."""

from __future__ import annotations

import base64
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SOURCES = (
    "COPYING Makefile.am NEWS README.md bootstrap configure.ac pyproject.toml docs examples grammar man src testsuite"
).split()
BUILD_PRODUCTS = shutil.ignore_patterns("*.o", "*.lo", "*.la", ".deps", ".dirstamp", ".libs", "__pycache__")


def version() -> str:
    return str(re.findall(r"AC_INIT\(\[ptxkit\], \[(.*?)\]", (ROOT / "configure.ac").read_text("utf-8"))[0])


def metadata() -> str:
    return (
        f"Metadata-Version: 2.1\nName: ptxkit\nVersion: {version()}\n"
        "Summary: Check, format, normalize and run NVIDIA PTX without CUDA or a GPU\n"
        "Requires-Python: >=3.9\nDescription-Content-Type: text/markdown\n\n"
    ) + (ROOT / "docs/python.md").read_text("utf-8")


def wheel_tag() -> str:
    if sys.platform != "darwin":
        return "py3-none-" + re.sub("[-.]", "_", sysconfig.get_platform())
    # Python itself may be universal, but the compiler builds for this machine.
    return f"py3-none-macosx_{platform.mac_ver()[0].split('.')[0]}_0_{platform.machine()}"


def copy_sources(target: Path) -> None:
    target.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name, ignore=BUILD_PRODUCTS)
        else:
            shutil.copy2(ROOT / name, target)


def compile_in(tree: Path) -> Path:
    copy_sources(tree)
    build = tree / "build"
    build.mkdir()
    flags = os.environ.get("CFLAGS", "-O2")
    for command in (
        ["sh", "../bootstrap"],
        ["../configure", "--disable-static", f"CFLAGS={flags}"],
        ["make", f"-j{os.cpu_count() or 1}"],
    ):
        if subprocess.run(command, cwd=build, check=False).returncode:
            sys.exit(
                f"ptxkit: '{' '.join(command)}' failed. Building needs a C compiler, make, autoconf, automake, "
                "libtool, pkg-config, flex, bison and jansson; see docs/python.md."
            )
    return build


def native_files(build: Path) -> dict[str, Path]:
    """Laid out as if installed, which is how the command finds its driver."""
    library, *drivers = (
        ("libptxkit.dylib", "libcuda.1.dylib", "libcuda.dylib")
        if sys.platform == "darwin"
        else ("libptxkit.so", "libcuda.so.1", "libcuda.so")
    )
    files = {"bin/ptxkit": build / "ptxkit", f"lib/{library}": build / ".libs" / library}
    files.update({f"libexec/ptxkit/driver/{name}": build / "src/driver/.libs" / name for name in drivers})
    return {f"ptxkit/_native/{name}": path for name, path in files.items()}


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def write_wheel(directory: Path, build: Path) -> str:
    about = f"ptxkit-{version()}.dist-info"
    native = native_files(build)
    package = sorted(path for path in (ROOT / "src/python/ptxkit").iterdir() if path.suffix in (".py", ".typed"))
    files = {f"ptxkit/{path.name}": path.read_bytes() for path in package}
    files.update({name: path.read_bytes() for name, path in native.items()})
    files[f"{about}/COPYING"] = (ROOT / "COPYING").read_bytes()
    files[f"{about}/METADATA"] = metadata().encode()
    files[f"{about}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: ptxkit\nRoot-Is-Purelib: false\nTag: {wheel_tag()}\n".encode()
    files[f"{about}/entry_points.txt"] = b"[console_scripts]\nptxkit = ptxkit.__main__:main\n"
    record = "".join(record_line(name, data) for name, data in files.items())
    files[f"{about}/RECORD"] = f"{record}{about}/RECORD,,\n".encode()

    wheel = directory / f"ptxkit-{version()}-{wheel_tag()}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in native else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    """The setting build-dir names a finished build to pack, in place of a fresh one."""
    finished = (config_settings or {}).get("build-dir")
    with tempfile.TemporaryDirectory() as scratch:
        return write_wheel(Path(wheel_directory), Path(finished) if finished else compile_in(Path(scratch, "tree")))


def build_sdist(sdist_directory: str, config_settings: Mapping[str, str] | None = None) -> str:
    name = f"ptxkit-{version()}"
    with tempfile.TemporaryDirectory() as scratch:
        copy_sources(tree := Path(scratch, name))
        (tree / "PKG-INFO").write_text(metadata(), "utf-8")
        with tarfile.open(Path(sdist_directory, f"{name}.tar.gz"), "w:gz") as archive:
            archive.add(tree, name)
    return f"{name}.tar.gz"
