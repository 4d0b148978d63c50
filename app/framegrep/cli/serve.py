"""`framegrep serve` and `framegrep token`."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from framegrep.cli.options import with_library, with_settings
from framegrep.cli.terminal import harmless, say
from framegrep.errors import BadInput

if TYPE_CHECKING:
    from framegrep.library import Library
    from framegrep.settings import Settings


@with_library
def serve(
    library: "Library",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but loopback opens it to other machines, and needs tokens.")
    ] = "127.0.0.1",
    require_token: Annotated[
        bool, Option("--require-token", help="Ask for a token on loopback too, as behind a proxy.")
    ] = False,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, help="Cores for reading. [default: all]")
    ] = None,
) -> None:
    """Serve the web page and the HTTP API. With no broker, also read the queued videos.

    \b
    Examples:
      framegrep serve
      framegrep token add office --admin && framegrep serve --host 0.0.0.0
    """
    from framegrep.web.server import run

    run(library, host, port, require_token, threads, announce=say)


@with_settings
def token(
    settings: "Settings",
    action: Annotated[Literal["list", "add", "revoke"], Argument(metavar="ACTION")] = "list",
    name: Annotated[str, Argument(metavar="NAME", help="Whom or what it is for.", show_default=False)] = "",
    admin: Annotated[bool, Option("--admin", help="May change things. [default: read-only]")] = False,
    collection: Annotated[
        list[str] | None, Option(metavar="NAME", help="Sees only this collection. May be repeated.")
    ] = None,
) -> None:
    """List, add or revoke tokens for the web page and the API. A token is shown only once.

    \b
    Examples:
      framegrep token add office --admin
      framegrep token add reading-room --collection news --collection sport
      framegrep token revoke reading-room
    """
    from framegrep.web.tokens import Tokens

    tokens = Tokens(settings.folder)
    if action == "list":
        for grant in tokens.stored().values():
            print(harmless(f"{grant.name}: {grant.summary}"))
    elif not name.strip():
        raise BadInput(f"name the token: framegrep token {action} NAME")
    elif action == "add":
        print(tokens.add(name, admin, collection))
    else:
        tokens.revoke(name)
