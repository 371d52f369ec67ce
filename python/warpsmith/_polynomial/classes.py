"""Series as objects that can be called and combined."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from .._base.operands import as_array, as_arrays, first_array
from .._basics.conversion import on_host
from .._basics.creation import linspace
from .._basics.dtypes import isscalar
from .._reduce.statistics import array_equal
from . import families
from .series import as_series, getdomain, mapdomain, mapparms, trimcoef

if TYPE_CHECKING:
    from collections.abc import Iterator

    from numpy.typing import ArrayLike

    from .._core import Array


class Series:
    """A series in the variable that runs over `window` as x runs over `domain`.

    `coef` holds its coefficients, lowest first, and `symbol` names x in its text.
    """

    _family: ClassVar[families.Family]
    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operator to this class
    __hash__ = None  # type: ignore[assignment]
    maxpower = 100

    def __init__(
        self, coef: ArrayLike, domain: Any = None, window: Any = None, symbol: str = "x"
    ) -> None:
        (self.coef,) = as_series([coef], False)
        self.domain, self.window = (self._interval(x, self.coef) for x in (domain, window))
        if not symbol.isidentifier():
            raise ValueError(f"the symbol must be a Python identifier, not {symbol!r}")
        self.symbol = symbol

    @classmethod
    def _interval(cls, given: Any, like: Array | None) -> Array:
        given = cls._family.numpys("domain").tolist() if given is None else given
        (ends,) = as_series([as_array(given, like)], False)
        if len(ends) != 2:
            raise ValueError(f"a domain or window has two ends, not {len(ends)}")
        return ends

    def _with(self, coef: ArrayLike) -> Self:
        return type(self)(coef, self.domain, self.window, self.symbol)

    @classmethod
    def fit(
        cls,
        x: ArrayLike,
        y: ArrayLike,
        deg: Any,
        domain: Any = None,
        rcond: float | None = None,
        full: bool = False,
        w: ArrayLike | None = None,
        window: Any = None,
        symbol: str = "x",
    ) -> Any:
        """The series of degree `deg` that fits the points (x, y) best, as the module's fit gives.

        Its domain is by default the range of x, and for an empty list that of the class.

        `rcond`, `full` and `w` go to that function, and `window` and `symbol` to the class.
        """
        x, y = as_arrays(x, y)
        if domain is None:
            domain = getdomain(x)
            domain = domain + [-1, 1] if domain[0] == domain[1] else domain  # noqa: RUF005
        domain, window = cls._interval(domain if len(domain) else None, x), cls._interval(window, x)
        found = cls._family.fit(mapdomain(x, domain, window), y, deg, rcond, full, w)
        series = cls(found[0] if full else found, domain, window, symbol)
        return (series, found[1]) if full else series

    @classmethod
    def fromroots(cls, roots: Any, domain: Any = (), window: Any = None, symbol: str = "x") -> Self:
        """The product of x - r for each r in `roots`. A domain of None is their range.

        `domain`, `window` and `symbol` are as for the class.
        """
        (found,) = as_series([roots], False)
        domain = getdomain(found) if domain is None else domain if len(domain) else None
        domain, window = cls._interval(domain, found), cls._interval(window, found)
        coef = cls._family.fromroots(mapdomain(found, domain, window))
        return cls(coef / mapparms(domain, window)[1] ** len(found), domain, window, symbol)

    @classmethod
    def identity(cls, domain: Any = None, window: Any = None, symbol: str = "x") -> Self:
        """The series whose value is x.

        `domain`, `window` and `symbol` are as for the class.
        """
        domain = cls._interval(domain, first_array([window]))
        window = cls._interval(window, domain)
        return cls(cls._family.line(*mapparms(window, domain)), domain, window, symbol)

    @classmethod
    def basis(cls, deg: int, domain: Any = None, window: Any = None, symbol: str = "x") -> Self:
        """The family's polynomial of degree `deg`.

        `domain`, `window` and `symbol` are as for the class.
        """
        if deg != int(deg) or deg < 0:
            raise ValueError(f"the degree must be whole and not negative, but is {deg}")
        return cls([0] * int(deg) + [1], domain, window, symbol)

    @classmethod
    def cast(cls, series: Series, domain: Any = None, window: Any = None) -> Any:
        """The same polynomial as `series`, in this class.

        `domain` and `window` are those of the result, as for the class.
        """
        return series.convert(domain, cls, window)

    def convert(self, domain: Any = None, kind: Any = None, window: Any = None) -> Any:
        """The same polynomial in the class `kind`, with its default domain and window or these."""
        kind = kind or type(self)
        return self(kind.identity(kind._interval(domain, self.coef), window, self.symbol))

    def copy(self) -> Self:
        """An equal series that shares no memory with this one."""
        return self._with(self.coef)

    def degree(self) -> int:
        """The number of coefficients, less one."""
        return len(self) - 1

    def truncate(self, size: int) -> Self:
        """The series with at most `size` coefficients."""
        if size != int(size) or size < 1:
            raise ValueError(f"the size must be a positive whole number, not {size}")
        return self._with(self.coef[: int(size)])

    def cutdeg(self, deg: int) -> Self:
        """The series without its terms above the degree `deg`."""
        return self.truncate(deg + 1)

    def trim(self, tol: float = 0) -> Self:
        """The series without the highest terms whose magnitudes are at most `tol`."""
        return self._with(trimcoef(self.coef, tol))

    def mapparms(self) -> tuple[Array, Array]:
        """The offset and the scale of the line that takes the domain to the window."""
        return mapparms(self.domain, self.window)

    def deriv(self, m: int = 1) -> Self:
        """The mth derivative."""
        return self._with(self._family.der(self.coef, m, self.mapparms()[1]))

    def integ(self, m: int = 1, k: Any = (), lbnd: Any = None) -> Self:
        """The mth integral. The integrals have the values k in turn at x = lbnd."""
        offset, scale = self.mapparms()
        start = 0 if lbnd is None else offset + scale * lbnd
        return self._with(self._family.integral(self.coef, m, k, start, 1 / scale))

    def roots(self) -> Array:
        """Where it is zero. It waits for the device."""
        found: Array = mapdomain(self._family.roots(self.coef), self.window, self.domain)
        return found

    def linspace(self, n: int = 100, domain: Any = None) -> tuple[Array, Array]:
        """n evenly spaced points of the domain, or of another, and the values there."""
        start, stop = self.domain if domain is None else domain
        x = linspace(start, stop, n, device=self.coef.device)
        return x, self(x)

    def has_samecoef(self, other: Series) -> bool:
        """Whether the other series has the same coefficients. It waits for the device."""
        return array_equal(self.coef, other.coef)

    def has_samedomain(self, other: Series) -> bool:
        """Whether the other series has the same domain. It waits for the device."""
        return array_equal(self.domain, other.domain)

    def has_samewindow(self, other: Series) -> bool:
        """Whether the other series has the same window. It waits for the device."""
        return array_equal(self.window, other.window)

    def has_sametype(self, other: object) -> bool:
        """Whether the other is of this class."""
        return isinstance(other, type(self))

    def _matches(self, other: Series) -> bool:
        is_alike = self.has_sametype(other) and self.symbol == other.symbol
        return is_alike and self.has_samedomain(other) and self.has_samewindow(other)

    def _terms_of(self, other: Any) -> Array:
        if isinstance(other, Series) and not self._matches(other):
            raise TypeError("the series differ in class, domain, window or symbol; use convert")
        return other.coef if isinstance(other, Series) else as_array(other, self.coef)

    def __call__(self, arg: Any) -> Any:
        offset, scale = self.mapparms()
        x = arg if isinstance(arg, Series) else as_array(arg, self.coef)
        return self._family.summed(self.coef, x * scale + offset)

    def __iter__(self) -> Iterator[Array]:
        return iter(self.coef)

    def __len__(self) -> int:
        return len(self.coef)

    def _on_host(self) -> Any:
        kind = next(k for k in type(self).__mro__ if "_family" in vars(k)).__name__
        parts = on_host((self.coef, self.domain, self.window))
        return getattr(np.polynomial, kind)(*parts, self.symbol)

    def __repr__(self) -> str:
        return repr(self._on_host())

    def __str__(self) -> str:
        return str(self._on_host())

    def __format__(self, style: str) -> str:
        return format(self._on_host(), style)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Series) and self._matches(other) and self.has_samecoef(other)

    def __pos__(self) -> Self:
        return self

    def __neg__(self) -> Self:
        return self._with(-self.coef)

    def __add__(self, other: Any) -> Self:
        return self._with(self._family.add(self.coef, self._terms_of(other)))

    def __sub__(self, other: Any) -> Self:
        return self._with(self._family.sub(self.coef, self._terms_of(other)))

    def __rsub__(self, other: Any) -> Self:
        return self._with(self._family.sub(self._terms_of(other), self.coef))

    def __mul__(self, other: Any) -> Self:
        return self._with(self._family.mul(self.coef, self._terms_of(other)))

    def __divmod__(self, other: Any) -> tuple[Self, Self]:
        quotient, rest = self._family.div(self.coef, self._terms_of(other))
        return self._with(quotient), self._with(rest)

    def __floordiv__(self, other: Any) -> Self:
        return self.__divmod__(other)[0]

    def __mod__(self, other: Any) -> Self:
        return self.__divmod__(other)[1]

    def __truediv__(self, other: Any) -> Self:
        if not isscalar(other):
            raise TypeError(f"/ divides a series by a number, not {type(other).__name__}; use //")
        return self.__divmod__(other)[0]

    def __pow__(self, exponent: int) -> Self:
        return self._with(self._family.pow(self.coef, exponent, self.maxpower))

    __radd__, __rmul__ = __add__, __mul__


class Polynomial(Series):
    """A power series, with the coefficients `coef`, lowest first.

    Its variable runs over `window` as x runs over `domain`. Both are [-1, 1] by default.
    `symbol` names x in its text.
    """

    __module__ = "warpsmith.polynomial"
    _family = families.POWERS


class Chebyshev(Series):
    """A series of Chebyshev polynomials, with the coefficients `coef`, lowest first.

    Its variable runs over `window` as x runs over `domain`. Both are [-1, 1] by default.
    `symbol` names x in its text.
    """

    __module__ = "warpsmith.polynomial"
    _family = families.CHEBYSHEV

    @classmethod
    def interpolate(cls, func: Any, deg: int, domain: Any = None, args: Any = ()) -> Self:
        """The series of degree `deg` that meets func(x, *args) at the domain's Chebyshev points."""
        ends, window = cls._interval(domain, None), cls._interval(None, first_array([domain]))
        terms = families.chebinterpolate(lambda x: func(mapdomain(x, window, ends), *args), deg)
        return cls(terms, ends)


class Legendre(Series):
    """A series of Legendre polynomials, with the coefficients `coef`, lowest first.

    Its variable runs over `window` as x runs over `domain`. Both are [-1, 1] by default.
    `symbol` names x in its text.
    """

    __module__ = "warpsmith.polynomial"
    _family = families.LEGENDRE


class Laguerre(Series):
    """A series of Laguerre polynomials, with the coefficients `coef`, lowest first.

    Its variable runs over `window` as x runs over `domain`. Both are [0, 1] by default.
    `symbol` names x in its text.
    """

    __module__ = "warpsmith.polynomial"
    _family = families.LAGUERRE


class Hermite(Series):
    """A series of the physicists' Hermite polynomials, with the coefficients `coef`, lowest first.

    Its variable runs over `window` as x runs over `domain`. Both are [-1, 1] by default.
    `symbol` names x in its text.
    """

    __module__ = "warpsmith.polynomial"
    _family = families.HERMITE


class HermiteE(Series):
    """A series of probabilists' Hermite polynomials, with the coefficients `coef`, lowest first.

    Its variable runs over `window` as x runs over `domain`. Both are [-1, 1] by default.
    `symbol` names x in its text.
    """

    __module__ = "warpsmith.polynomial"
    _family = families.HERMITE_E
