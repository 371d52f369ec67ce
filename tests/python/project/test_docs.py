"""The manual's code runs, and prints what its comments say. Its lists and links are whole."""

import re
import sys

import pytest
from test_nvrtc import FAKE, report  # noqa: F401

import warpsmith as ws
from support import BUILD, ROOT, blocks, need, run, run_python

PAGES = ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md"))]

# What a page's fragments take for granted.
IMPORTS = "import numpy as np, warpsmith as ws\n"
GIVEN = {
    "docs/products.md": "a = ws.ones((3, 3)); b = a + 1; g = ws.ones((2, 3, 4))",
}
C_FRAGMENT = """
#include <warpsmith.h>
int main(void) {
  ws_array_t *x, *rows;
  ws_array_desc_t desc = WS_DESC(ws_array_desc_t, .dtype = WS_FLOAT32, .ndim = 2,
                                 .shape = (int64_t[]){3, 3});
  if (ws_array_full(&desc, ws_value_int(1), &x)) return 2;
  desc.dtype = WS_INT64;
  if (ws_array_full(&desc, ws_value_int(1), &rows)) return 2;
  ws_array_t *a = x, *b = x, *matrix = x;
  { FRAGMENT }
  return *ws_last_error() != 0;
}
"""


def check_printed(code, printed):
    promised = re.findall(r"^ *printf?\(.*\);?  (?:#|//) ([\[\dT].*)$", code, re.MULTILINE)
    assert [line for line in promised if line not in printed.splitlines()] == [], printed


def run_in(folder, code, **environment):
    (folder / "page.py").write_text(f"import os; os.chdir({str(folder)!r})\n{code}")
    return run_python(folder / "page.py", **environment).stdout


# The guide to debugging shows a fault, which test_check_mode.py looks for.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python") and "debugging" not in page]
)
def test_python(page, tmp_path):
    parts = [block for block in blocks(page, "python") if ".cubin" not in block]
    if "import dask" in "".join(parts):
        need("distributed")
    scripts = [part for part in parts if "__main__" in part]
    rest = "".join(part for part in parts if part not in scripts)
    scripts.append(f"{IMPORTS}{GIVEN.get(page, '')}\n{rest}")
    kinds = {device.kind for device in ws.devices()}
    device = "opencl" if "pyopencl" in page else "cuda" if "cuda" in kinds else "cpu"
    for script in scripts:
        check_printed(script, run_in(tmp_path, script, WARPSMITH_DEVICE=device))


@pytest.mark.usefixtures("report")
def test_python_that_needs_cuda(tmp_path):
    (block,) = [block for page in PAGES for block in blocks(page, "python") if ".cubin" in block]
    run_in(tmp_path, f"{IMPORTS}{block}", **FAKE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "c")])
def test_c(page, cuda_device, tmp_path):
    flags = [f"-I{ROOT}/include", f"-L{BUILD}", "-lwarpsmith", f"-Wl,-rpath,{BUILD}", "-w"]
    for block in blocks(page, "c"):
        whole = block if "main(" in block else C_FRAGMENT.replace("FRAGMENT", f"\n{block}")
        (tmp_path / "main.c").write_text(whole)
        run("cc", tmp_path / "main.c", "-o", tmp_path / "main", *flags)
        check_printed(block, run(tmp_path / "main", WARPSMITH_DEVICE=cuda_device).stdout)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", (ROOT / page).read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        text = ((ROOT / page).parent / name if name else ROOT / page).read_text()
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        anchors = [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings]
        assert not anchor or anchor in anchors, name
    listed = (ROOT / "README.md").read_text()
    listed += (ROOT / "docs/internals/index.md").read_text().replace("](", "](docs/internals/")
    assert page == "README.md" or f"({page})" in listed


def test_the_chart_shows_the_tables(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT), *sys.path])
    from bench import chart

    page = (ROOT / "docs/performance.md").read_text("utf-8")
    assert (ROOT / "docs/performance.svg").read_text() == chart.draw(page)
    row = "| `a * b` | 1,000 | 1 x floor | 1.03 | CuPy 2,500, PyTorch wrong, JAX 500.0 |"
    assert chart.read_rows(row) == [("a * b", {"CuPy": 2.5, "JAX": 0.5})]
