"""The manual's whole programs run, and print what they should."""

import re

from support import BUILD, ROOT, run, run_python


def first_block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def test_the_readme(cuda_device):
    printed = run_python("-c", first_block("README.md", "python"), WARPSMITH_DEVICE=cuda_device)
    numbers = [float(number) for number in re.findall(r"[\d.]+", printed.stdout)]
    y = [0, 0, 0, 4, 8, 12, 8, 12, 16]
    assert numbers == [v * (v >= 8) for v in y] + [v + 1.5 for v in y]


def test_the_c_page(device, tmp_path):
    (tmp_path / "main.c").write_text(first_block("docs/c.md", "c"))
    flags = [f"-I{ROOT}/include", BUILD / "libwarpsmith.a", "-pthread", "-ldl", "-lm"]
    run("cc", tmp_path / "main.c", "-o", tmp_path / "main", *flags)
    assert run(tmp_path / "main", WARPSMITH_DEVICE=device).stdout == "2 4 6\n"
