"""nginx with the very configuration that a page of the docs gives, for tests and benchmarks."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

_DOCS = Path(__file__).parents[1] / "docs"
_SCRATCH = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def program() -> str | None:
    return shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def arguments(page: str, folder: Path, port: int, changes: Mapping[str, str]) -> list[str]:
    """With these changes to its text, and with `pem` in the folder as its certificate."""
    (block,) = re.findall(r"```nginx\n(.*?)```", (_DOCS / page).read_text(encoding="utf-8"), re.S)
    block = re.sub(r"/etc/letsencrypt/\S+pem", str(folder / "pem"), block)
    here = {"listen 443": f"listen 127.0.0.1:{port}", "example.com": "localhost"}
    for documented, ours in {**here, **changes}.items():
        block = block.replace(documented, ours)
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in _SCRATCH)
    (folder / "conf").write_text(
        f"user root; daemon off; master_process off; pid {folder}/pid;"
        f" events {{ worker_connections 8192; }} http {{ access_log off; {scratch} {block} }}"
    )
    return ["-e", "stderr", "-c", str(folder / "conf")]
