"""Math and Random."""

import math
import operator
import random
from collections.abc import Callable
from fractions import Fraction

from pack200.interpreter.arithmetic import real_to_whole, to_float, to_long
from pack200.interpreter.kinds import INT, LONG
from pack200.interpreter.model import Instance
from pack200.interpreter.runtime import Runtime
from pack200.ints import wrap32
from pack200.javalib.faults import fault, require
from pack200.javalib.floats import total_order
from pack200.javalib.notation import Class, Methods
from pack200.javalib.values import once, text_of

Real = Callable[[float], float]


def greater(a: float, b: float) -> float:
    if a != a or b != b:
        return math.nan
    return max(a, b) if a or b else max(a, b, key=total_order)


def lesser(a: float, b: float) -> float:
    return -greater(-a, -b)


def _total(function: Real, pole: float | None = None, is_odd: bool = False) -> Real:
    """Where Python raises an error, Java gives NaN or an infinity."""

    def method(x: float) -> float:
        try:
            return function(x)
        except ValueError:
            return -math.inf if x == pole else math.nan
        except OverflowError:
            return math.copysign(math.inf, x if is_odd else 1)

    return method


def _power(base: float, exponent: float) -> float:
    if exponent != exponent or (abs(base) == 1 and math.isinf(exponent)):
        return math.nan
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and exponent % 1:
            return math.nan
        return math.copysign(math.inf, base if exponent % 2 == 1 else 1)


def _cube_root(x: float) -> float:
    """The host's own may miss even an exact root, so take one step of Newton's method."""
    if x == 0 or not math.isfinite(x):
        return x
    root = Fraction(math.cbrt(x))
    return float((2 * root + Fraction(x) / root**2) / 3)


def _to_whole(rounding: Callable[[float], int]) -> Real:
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


def _round(x: float, kind: int) -> int:
    floor = _to_whole(math.floor)(x)
    return real_to_whole(kind, floor + (x - floor >= 0.5))


def _exact(function: Callable[..., int], name: str) -> Callable[..., int]:
    limit = 1 << (63 if name == "long" else 31)

    def method(*operands: int) -> int:
        if not -limit <= (result := function(*operands)) < limit:
            raise fault("ArithmeticException", f"{name} overflow")
        return result

    return method


def _dividing(function: Callable[[int, int], int]) -> Callable[[int, int], int]:
    def method(a: int, b: int) -> int:
        if b == 0:
            raise fault("ArithmeticException", "/ by zero")
        return function(a, b)

    return method


def _clamp(vm: Runtime, value: float, low: float, high: float) -> float:
    if not low <= high:
        kind = "D" if isinstance(low, float) else "J"
        require(False, f"{text_of(vm, low, kind)} > {text_of(vm, high, kind)}")
    return lesser(high, greater(value, low))


_SMOOTH = "acos asin atan cos cosh exp expm1 sin sqrt tan tanh"
_EXACT: dict[str, Callable[..., int]] = {
    "addExact(N, N)": operator.add,
    "decrementExact(N)": lambda value: value - 1,
    "incrementExact(N)": lambda value: value + 1,
    "multiplyExact(N, N|int)": operator.mul,
    "negateExact(N)": operator.neg,
    "subtractExact(N, N)": operator.sub,
}
_MATH: Methods = {
    **{f"{name}(double)": _total(getattr(math, name)) for name in _SMOOTH.split()},
    **{key.replace("N", "int"): _exact(exact, "integer") for key, exact in _EXACT.items()},
    **{key.replace("N", "long"): _exact(exact, "long") for key, exact in _EXACT.items()},
    **{f"max({name}, {name})": greater for name in ("int", "long", "float", "double")},
    **{f"min({name}, {name})": lesser for name in ("int", "long", "float", "double")},
    "abs(int|long|float|double)": abs,
    "atan2(double, double)": math.atan2,
    "cbrt(double)": _cube_root,
    "ceil(double)": _to_whole(math.ceil),
    "ceilDiv(int|long, int|long)": _dividing(lambda a, b: -(-a // b)),
    "ceilMod(int|long, int|long)": _dividing(lambda a, b: a % -b),
    "clamp(double, double, double)": _clamp,
    "clamp(long, int|long, int|long)": _clamp,
    "copySign(float|double, float|double)": math.copysign,
    "floor(double)": _to_whole(math.floor),
    "floorDiv(int|long, int|long)": _dividing(operator.floordiv),
    "floorMod(int|long, int|long)": _dividing(operator.mod),
    "hypot(double, double)": math.hypot,
    "log(double)": _total(math.log, pole=0),
    "log10(double)": _total(math.log10, pole=0),
    "log1p(double)": _total(math.log1p, pole=-1),
    "nextDown(double)": lambda x: math.nextafter(x, -math.inf),
    "nextUp(double)": lambda x: math.nextafter(x, math.inf),
    "pow(double, double)": _power,
    "random()": lambda vm: shared_generator(vm).next_double(),
    "rint(double)": _to_whole(round),
    "round(double)": lambda x: _round(x, LONG),
    "round(float)": lambda x: _round(x, INT),
    "signum(float|double)": lambda x: math.copysign(1, x) if x and x == x else x,
    "sinh(double)": _total(math.sinh, is_odd=True),
    "toDegrees(double)": math.degrees,
    "toIntExact(long)": _exact(int, "integer"),
    "toRadians(double)": math.radians,
    "ulp(double)": math.ulp,
}


class Generator:
    """The linear congruential generator that the documentation of Random prescribes."""

    def __init__(self, seed: int | None = None) -> None:
        self.bits: Callable[[int], int] = self.next
        self.set_seed(random.getrandbits(48) if seed is None else seed)

    def set_seed(self, seed: int) -> None:
        self.seed = seed ^ 0x5DEECE66D
        self.spare: float | None = None

    def next(self, count: int) -> int:
        self.seed = (self.seed * 0x5DEECE66D + 11) % 2**48
        return wrap32(self.seed >> (48 - count) % 64)

    def below(self, bound: int) -> int:
        require(bound > 0, "bound must be positive")
        if bound & bound - 1 == 0:
            return bound * self.bits(31) >> 31
        return self._uniform(bound, lambda: self.bits(31))

    def between(self, origin: int, bound: int) -> int:
        require(origin < bound, "bound must be greater than origin")
        size = bound - origin
        if size & size - 1 == 0 and size <= 1 << 31:
            return origin + (self.bits(32) & size - 1)
        if size < 1 << 31:
            return origin + self._uniform(size, lambda: self.bits(32) % 2**32 >> 1)
        while not origin <= (value := self.bits(32)) < bound:
            pass
        return value

    @staticmethod
    def _uniform(bound: int, draw: Callable[[], int]) -> int:
        """Draw again if the value falls in the last, incomplete run of `bound` values."""
        while (value := draw()) - value % bound + bound > 1 << 31:
            pass
        return value % bound

    def next_double(self) -> float:
        return ((self.bits(26) << 27) + self.bits(27)) / (1 << 53)

    def next_gaussian(self) -> float:
        value, self.spare = self.spare, None
        while value is None:
            x, y = 2 * self.next_double() - 1, 2 * self.next_double() - 1
            if 0 < (square := x * x + y * y) < 1:
                scale = math.sqrt(-2 * math.log(square) / square)
                value, self.spare = x * scale, y * scale
        return value


def _make_generator(vm: Runtime, this: Instance, *seed: int) -> Generator:
    made = Generator(*seed)
    if not this.cls.builtin:  # a subclass may override `next`
        made.bits = lambda count: vm.call(this, "next(I)I", count)
    return made


def shared_generator(vm: Runtime) -> Generator:
    return once(vm, "generator", Generator)


CLASSES = [
    Class("java/lang/Math", statics=_MATH),
    Class(
        "java/util/Random",
        implements="Serializable",
        state=Generator,
        methods={
            "<init>()": _make_generator,
            "<init>(long)": _make_generator,
            "next(int)": Generator.next,
            "nextBoolean()": lambda source: source.bits(1),
            "nextDouble()": Generator.next_double,
            "nextFloat()": lambda source: to_float(source.bits(24) / 2**24),
            "nextGaussian()": Generator.next_gaussian,
            "nextInt()": lambda source: source.bits(32),
            "nextInt(int)": Generator.below,
            "nextInt(int, int)": Generator.between,
            "nextLong()": lambda source: to_long((source.bits(32) << 32) + source.bits(32)),
            "setSeed(long)": Generator.set_seed,
        },
    ),
]
