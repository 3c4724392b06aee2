"""Turning groups of settings into a command's options."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import fields
from types import UnionType
from typing import Annotated, Any, get_args

import typer

from lexshift.settings import Settings, flag


def with_settings(
    *groups: type[Settings], without: Iterable[str] = ()
) -> Callable[[Callable], Callable]:
    """Replace a command's `**settings` by an option for each field of the groups."""

    def extend(command: Callable) -> Callable:
        *parameters, _ = inspect.signature(command).parameters.values()
        for group in groups:
            for item in (item for item in fields(group) if item.name not in {*without, "executor"}):
                kind: Any = (
                    get_args(item.type)[0] if isinstance(item.type, UnionType) else item.type
                )
                choices = ", ".join(item.metadata["choices"])
                option = typer.Option(
                    flag(item.name),
                    help=item.metadata["help"] + (f" One of: {choices}." if choices else ""),
                    rich_help_panel=group.__doc__,
                    show_default=item.default is not None and item.default is not False,
                    metavar={int: "N", float: "X"}.get(kind),
                )
                parameters.append(
                    inspect.Parameter(
                        item.name,
                        inspect.Parameter.KEYWORD_ONLY,
                        default=item.default,
                        annotation=Annotated[kind, option],
                    )
                )
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in parameters}
        return command

    return extend
