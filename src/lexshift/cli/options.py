"""Turning groups of settings into a command's options."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from types import UnionType
from typing import Annotated, Any, get_args

import typer

from lexshift.settings import Settings, flag


def with_settings(*groups: type[Settings]) -> Callable[[Callable], Callable]:
    """Replace a command's `**settings` by an option for each field of the groups."""

    def extend(command: Callable) -> Callable:
        *parameters, _ = inspect.signature(command).parameters.values()
        for group in groups:
            for item in fields(group):
                kind: Any = (
                    get_args(item.type)[0] if isinstance(item.type, UnionType) else item.type
                )
                choices = ", ".join(item.metadata["choices"])
                option = typer.Option(
                    flag(item.name),
                    help=item.metadata["help"] + (f" One of: {choices}." if choices else ""),
                    rich_help_panel=group.__doc__,
                    show_default=item.default not in (None, False) or item.default == 0,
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
