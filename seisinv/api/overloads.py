"""The return type of a function that takes `vary`, for type checkers."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

from seisinv.results.varied import VariedResult

_P = ParamSpec("_P")
_R = TypeVar("_R", covariant=True)
_Vary = Mapping[str, Iterable[Any]]


class TakesVary(Protocol[_P, _R]):
    """A function that returns a `VariedResult` with `vary`, and its own result without."""

    @overload
    def __call__(self, *args: Any, vary: _Vary, **kwargs: Any) -> VariedResult: ...
    @overload
    def __call__(self, *args: Any, vary: None, **kwargs: Any) -> _R: ...
    @overload
    def __call__(self, *args: Any, vary: _Vary | None, **kwargs: Any) -> _R | VariedResult: ...
    @overload
    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> _R: ...


def takes_vary(function: Callable[_P, _R]) -> TakesVary[_P, _R]:
    """Give a function the overloads of `TakesVary`. The function itself is unchanged."""
    return cast(TakesVary[_P, _R], function)
