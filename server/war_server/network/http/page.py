"""Finishes `index.html` in the language of whoever asks for it."""

import asyncio
from html import escape
from string import Template
from urllib.parse import parse_qs

from werkzeug.http import parse_accept_header, parse_cookie

from war_protocol import locales
from war_protocol.language import ENGLISH, Language
from war_protocol.messages import msg, pmsg
from war_server.logs import log
from war_server.network.http.connection import Request
from war_server.network.http.page_tables import as_json, page_tables

CHOSEN_BY = "Accept-Language, Cookie"
_SOURCES = ("client/war_web/", "protocol/", "server/")  # The terminal's sentences are not sent.
_ACCEPT_LANGUAGE_READ = 200  # Characters. Browsers put the first choice first.

# What is shown before the page's modules run, or when they cannot.
_SENTENCES = {
    "title": pmsg("the game's name", "War"),
    "loading": msg("Loading War…"),
    "no_script": msg("It needs JavaScript."),
    "too_old": msg(
        "War did not start. Reload the page. If that does not help, this browser is too old:"
        " War needs Safari 15.4, Chrome 92 or Firefox 98, or later."
    ),
    "fault": msg("Something went wrong."),
    "reload": msg("Reload"),
    "home": pmsg("the front page", "Home"),
}


class Pages:
    """A language is read when it is first asked for, in a thread, so that no game waits for it."""

    def __init__(self, index: str, script: str, style: str) -> None:
        self._index = Template(index)
        self._inline = {"script": script, "style": style}
        self._files = locales.files()
        self._tables = page_tables(sorted({ENGLISH.tag, *self._files}))
        self._reading = asyncio.Lock()

    def tag_for(self, request: Request) -> str:
        header = request.headers.get("accept-language", "")[:_ACCEPT_LANGUAGE_READ]
        # Werkzeug raises on bytes that are not UTF-8, which another site's cookie may hold.
        cookies = request.headers.get("cookie", "").encode("ascii", "ignore").decode()
        wishes = [
            *parse_qs(request.query).get("lang", [])[:1],
            parse_cookie(cookies).get("war_lang", ""),
            *(wish for wish, quality in parse_accept_header(header) if quality > 0),
        ]
        return locales.best(wishes, self._files)

    async def finished(self, tag: str) -> bytes:
        language = await self._language(tag)
        page = self._index.substitute(
            {name: escape(language.say(message)) for name, message in _SENTENCES.items()},
            lang=language.tag,
            dir="rtl" if language.is_right_to_left else "ltr",
            tables=self._tables,
            language=as_json(language),
            **self._inline,
        )
        return page.encode()

    async def _language(self, tag: str) -> Language:
        if tag not in self._files:
            return ENGLISH
        try:
            async with self._reading:  # A crowd that arrives together shares one reading.
                return await asyncio.to_thread(locales.load, self._files[tag], _SOURCES)
        except locales.Unreadable as problem:
            log.warning("%s The page is in English instead.", problem)
            return ENGLISH
