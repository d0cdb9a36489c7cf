"""`war serve`: a dedicated server."""

import logging
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from war_cli import values
from war_cli.browser_ports import port_warning
from war_cli.options import (
    Data,
    Database,
    WrongCall,
    check_locales,
    data_folder,
    host_option,
    is_typed,
    proxy_flags,
    server_option,
    with_flags,
)
from war_cli.variables import misspelt_variables
from war_protocol.language import ENGLISH
from war_server.config import Config
from war_server.quotas import RESTING_DAYS, Quotas


def _limit(name: str, help_text: str, least: int = 1) -> Any:
    return server_option(name, help_text, min=least, max=10**9, metavar="N")


def _switch(name: str, help_text: str) -> Any:
    variable = f"WAR_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}/--no-{name}", envvar=variable, help=help_text)


def quota_flags(
    max_connections: Annotated[int, _limit("max-connections", "In all.")] = Quotas.max_connections,
    max_connections_per_address: Annotated[
        int, _limit("max-connections-per-address", "An IPv6 /64 is one address.")
    ] = Quotas.max_connections_per_address,
    max_rooms: Annotated[
        int, server_option("max-rooms", "In all.", min=1, max=10**6, metavar="N")
    ] = Quotas.max_rooms,
    max_rooms_per_address: Annotated[
        int, _limit("max-rooms-per-address", "Opened from one address.")
    ] = Quotas.max_rooms_per_address,
    max_bots_per_address: Annotated[
        int, _limit("max-bots-per-address", "In one address's rooms.", 0)
    ] = Quotas.max_bots_per_address,
    max_watchers: Annotated[
        int, server_option("max-watchers", "In one room.", min=0, max=500, metavar="N")
    ] = Quotas.max_watchers,
    max_guesses_per_minute: Annotated[
        int, _limit("max-guesses-per-minute", "Wrong codes, passes and tokens from one address.")
    ] = Quotas.max_guesses_per_minute,
    max_resting_rooms: Annotated[
        int, server_option("max-resting-rooms", "Kept, in all.", min=1, max=10**6, metavar="N")
    ] = Quotas.max_resting_rooms,
    max_resting_rooms_per_address: Annotated[
        int, _limit("max-resting-rooms-per-address", "Kept, of those opened from one address.")
    ] = Quotas.max_resting_rooms_per_address,
    resting_days: Annotated[
        int,
        server_option(
            "resting-days",
            "Keep a private room so long after its last visit; 0 keeps none.",
            min=0,
            max=36_500,
            metavar="N",
        ),
    ] = RESTING_DAYS,
) -> Quotas:
    return Quotas(
        max_connections=max_connections,
        max_connections_per_address=max_connections_per_address,
        max_rooms=max_rooms,
        max_rooms_per_address=max_rooms_per_address,
        max_bots_per_address=max_bots_per_address,
        max_watchers=max_watchers,
        max_guesses_per_minute=max_guesses_per_minute,
        max_resting_rooms=max_resting_rooms,
        max_resting_rooms_per_address=max_resting_rooms_per_address,
        resting_days=resting_days,
    )


def traffic_flags(
    max_message_rate: Annotated[
        int, _limit("max-message-rate", "A second, from one connection.", 20)
    ] = Config.max_message_rate,
    max_message_rate_per_address: Annotated[
        int, _limit("max-message-rate-per-address", "A second, from one address.", 20)
    ] = Config.max_message_rate_per_address,
    max_queued_bytes: Annotated[
        int, _limit("max-queued-bytes", "Waiting for a slow reader.", 128 * 1024)
    ] = Config.max_queued_bytes,
    handshake_timeout_s: Annotated[
        int, _limit("handshake-timeout", "Seconds to open a websocket.")
    ] = Config.handshake_timeout_s,
    join_timeout_s: Annotated[
        int, _limit("join-timeout", "Seconds to join a room.")
    ] = Config.join_timeout_s,
) -> dict[str, Any]:
    return {
        "max_message_rate": max_message_rate,
        "max_message_rate_per_address": max_message_rate_per_address,
        "max_queued_bytes": max_queued_bytes,
        "handshake_timeout_s": handshake_timeout_s,
        "join_timeout_s": join_timeout_s,
    }


@with_flags(proxy=proxy_flags, quotas=quota_flags, traffic=traffic_flags)
def serve(
    context: typer.Context,
    proxy: dict[str, Any],
    quotas: Quotas,
    traffic: dict[str, Any],
    bind: Annotated[str, host_option("bind", "Listen here; :: is every interface.")] = "127.0.0.1",
    port: Annotated[
        int,
        server_option(
            "port",
            "0 picks a free one.",
            envvar=["WAR_PORT", "PORT"],
            min=0,
            max=65535,
            metavar="P",
        ),
    ] = Config.port,
    url_file: Annotated[
        Path | None,
        server_option(
            "url-file", "Write its own address here.", metavar="FILE", parser=values.path
        ),
    ] = None,
    data: Data = None,
    database: Database = None,
    advertise: Annotated[
        str, host_option("advertise", "Where other nodes reach this one.", "HOST")
    ] = Config.advertise,
    link_port: Annotated[
        int,
        server_option("link-port", "For other nodes; 0 picks one.", min=0, max=65535, metavar="P"),
    ] = Config.link_port,
    cert: Annotated[
        Path | None,
        server_option(
            "cert", "Serve TLS with this PEM chain.", metavar="FILE", parser=values.existing_file
        ),
    ] = None,
    key: Annotated[
        Path | None,
        server_option("key", "Its private key.", metavar="FILE", parser=values.existing_file),
    ] = None,
    metrics_port: Annotated[
        int | None,
        server_option(
            "metrics-port", "Serve Prometheus metrics here.", min=1, max=65535, metavar="P"
        ),
    ] = None,
    metrics_bind: Annotated[
        str, host_option("metrics-bind", "The metrics' address.")
    ] = Config.metrics_bind,
    public_rooms: Annotated[bool, _switch("public-rooms", "Allow public rooms.")] = True,
    public_chat: Annotated[bool, _switch("public-chat", "Allow chat in public rooms.")] = True,
    log_format: Annotated[
        Literal["text", "json"], server_option("log-format", "Of the lines on standard error.")
    ] = "text",
) -> None:
    """Run a dedicated server, for browsers and terminals alike."""
    from war_server import logs
    from war_server.app import process

    if key and not cert:
        raise WrongCall("--key needs --cert as well.")
    if database and is_typed(context, "data") and not is_typed(context, "database"):
        raise WrongCall("WAR_DATABASE would be used in place of --data; take either away.")
    check_locales()
    advertise = advertise or Config.advertise
    if not database and (advertise, link_port) != (Config.advertise, Config.link_port):
        raise WrongCall("--advertise and --link-port are for nodes, which need --database as well.")
    if advertise in ("0.0.0.0", "::"):
        raise WrongCall("--advertise needs the one address at which other nodes reach this one.")
    config = Config(
        data=data_folder(data),
        database=database,
        advertise=advertise,
        link_port=link_port,
        bind=bind or "127.0.0.1",
        port=port,
        url_file=url_file,
        cert=cert,
        key=key,
        metrics_bind=metrics_bind or Config.metrics_bind,
        metrics_port=metrics_port,
        quotas=quotas,
        public_rooms=public_rooms,
        public_chat=public_chat,
        **proxy,
        **traffic,
    )
    logs.send_logs_to(logging.StreamHandler(), as_json=log_format == "json")
    if warning := port_warning(port, config.public_url):
        logs.log.warning(ENGLISH.say(warning))
    for sentence in misspelt_variables(context):
        logs.log.warning("%s", sentence)
    process.run(process.serve_until_signalled(config))
