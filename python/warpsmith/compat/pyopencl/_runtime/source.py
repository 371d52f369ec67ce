"""What PyOpenCL adds to the source and options of programs and snippets."""

import itertools
import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

_ONCE = re.compile(r"#\s*pragma\s+once")
INCLUDE = Path(__file__).parents[1] / "include"
_DIRECTIVE = re.compile(r'#\s*include\s*[<"]([^>"\n]+)[>"]')

# C is cfloat or cdouble, and R the type of its parts. Z makes a number from its two parts.
_COMPLEX = """
typedef union { struct { R x, y; }; struct { R real, imag; }; } C_t;
F C_t C_new(R x, R y) { C_t z; z.x = x; z.y = y; return z; }
F R C_real(C_t a) { return a.x; }
F R C_imag(C_t a) { return a.y; }
F R C_abs(C_t a) { return hypot(a.x, a.y); }
F R C_abs_squared(C_t a) { return a.x * a.x + a.y * a.y; }
F C_t C_fromreal(R a) { return Z(a, 0); }
F C_t C_neg(C_t a) { return Z(-a.x, -a.y); }
F C_t C_conj(C_t a) { return Z(a.x, -a.y); }
F C_t C_add(C_t a, C_t b) { return Z(a.x + b.x, a.y + b.y); }
F C_t C_addr(C_t a, R b) { return Z(a.x + b, a.y); }
F C_t C_radd(R a, C_t b) { return Z(a + b.x, b.y); }
F C_t C_sub(C_t a, C_t b) { return Z(a.x - b.x, a.y - b.y); }
F C_t C_mul(C_t a, C_t b) { return Z(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
F C_t C_mulr(C_t a, R b) { return Z(a.x * b, a.y * b); }
F C_t C_rmul(R a, C_t b) { return Z(a * b.x, a * b.y); }
F C_t C_fma(C_t a, C_t b, C_t c) { return C_add(C_mul(a, b), c); }
F C_t C_divider(C_t a, R b) { return Z(a.x / b, a.y / b); }
F C_t C_divide(C_t a, C_t b) { R scale = fmax(fabs(b.x), fabs(b.y)); b = C_divider(b, scale);
  return C_divider(C_mul(C_divider(a, scale), C_conj(b)), C_abs_squared(b)); }
F C_t C_rdivide(R a, C_t b) { return C_divide(Z(a, 0), b); }
F C_t C_exp(C_t a) { R length = exp(a.x); return Z(length * cos(a.y), length * sin(a.y)); }
F C_t C_log(C_t a) { return Z(log(C_abs(a)), atan2(a.y, a.x)); }
F C_t C_pow(C_t a, C_t b) { if (a.x == 0 && a.y == 0) return Z(b.x == 0 && b.y == 0, 0);
  return C_exp(C_mul(b, C_log(a))); }
F C_t C_powr(C_t a, R b) { return C_pow(a, Z(b, 0)); }
F C_t C_rpow(R a, C_t b) { return C_pow(Z(a, 0), b); }
F C_t C_sqrt(C_t a) { R large = sqrt(fabs(a.x) / 2 + C_abs(a) / 2);
  R small = large == 0 ? 0 : fabs(a.y) / (2 * large);
  return Z(a.x < 0 ? small : large, copysign(a.x < 0 ? large : small, a.y)); }
F C_t C_sin(C_t a) { return Z(sin(a.x) * cosh(a.y), cos(a.x) * sinh(a.y)); }
F C_t C_cos(C_t a) { return Z(cos(a.x) * cosh(a.y), -sin(a.x) * sinh(a.y)); }
F C_t C_sinh(C_t a) { return Z(sinh(a.x) * cos(a.y), cosh(a.x) * sin(a.y)); }
F C_t C_cosh(C_t a) { return Z(cosh(a.x) * cos(a.y), sinh(a.x) * sin(a.y)); }
F C_t C_tanh(C_t a) { R t = tanh(a.x); R u = tan(a.y); return C_divide(Z(t, u), Z(1, t * u)); }
F C_t C_tan(C_t a) { C_t z = C_tanh(Z(-a.y, a.x)); return Z(z.y, -z.x); }
#define C_cast(a) Z((a).x, (a).y)
"""


def _complex_type(real: str) -> str:
    words = {"C_": f"c{real}_", "R": real, "Z": f"c{real}_new", "F": "static inline"}
    return re.sub(r"\bC_|\b[RZF]\b", lambda word: words[word[0]], _COMPLEX)


def _complex_header() -> str:
    return (
        f"#ifndef PYOPENCL_COMPLEX_H\n#define PYOPENCL_COMPLEX_H{_complex_type('float')}"
        f"#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable"
        f"{_complex_type('double')}#endif\n#endif\n"
    )


def _own_header(name: str) -> str | None:
    if name == "pyopencl-complex.h":
        return _complex_header()
    path = INCLUDE / name
    return (
        path.read_text()
        if name.startswith(("pyopencl-", "warpsmith-")) and path.is_file()
        else None
    )


def with_headers(
    source: str, headers: dict[str, str] | None = None, within: tuple[str, ...] = ()
) -> str:
    """Puts these headers and PyOpenCL's in place of #include, and keeps the lines' numbers."""

    def replace(found: re.Match[str]) -> str:
        name, before = found[1], source[: found.start()]
        text = (headers or {}).get(name, _own_header(name))
        if (
            text is None
            or "//" in before.rpartition("\n")[2]
            or before.rfind("/*") > before.rfind("*/")
        ):
            return found[0]
        if name in within:  # its guard would leave it out
            return ""
        text = with_headers(text, headers, (*within, name))
        if re.search(_ONCE, text):
            guard = "PYOPENCL_ONCE_" + re.sub(r"\W", "_", name)
            text = f"#ifndef {guard}\n#define {guard}\n{re.sub(_ONCE, '', text)}\n#endif"
        return f"{text}\n#line {before.count(chr(10)) + 1}\n"

    return _DIRECTIVE.sub(replace, source)


def preamble_for(preamble: str, *texts: str) -> str:
    """A snippet has complex numbers if it names them."""
    is_complex = re.search(r"\bc(float|double)_", " ".join([preamble, *texts]))
    header = _complex_header() if is_complex else ""
    return f"{header}#define PYOPENCL_ELWISE_CONTINUE continue\n#line 1\n{with_headers(preamble)}"


def split_options(options: str | bytes | Iterable[str | bytes] | None) -> list[str]:
    """One word for each option, with the folder or the macro joined to its -I or -D."""
    given = [options] if isinstance(options, str | bytes) else options or ()
    parts = [part.decode() if isinstance(part, bytes) else part for part in given]
    # An item of a list may have several options, unless it is a folder with a space in its name.
    is_folder = [os.path.isdir(part.removeprefix("-I")) for part in parts]
    split = ([p] if whole else shlex.split(p) for p, whole in zip(parts, is_folder, strict=True))
    joined: list[str] = []
    for word in itertools.chain.from_iterable(split):
        if joined and joined[-1] in ("-I", "-D"):
            joined[-1] += word
        elif word.strip():
            joined.append(word)
    return joined
