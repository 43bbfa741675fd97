"""As much of the Hugging Face Hub as the real client needs to upload and download, on loopback."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

_API = re.compile(r"/api/(models|datasets)/([\w.-]+/[\w.-]+)(?:/([\w-]+)(?:/[^/]+(?:/(.*))?)?)?")
_FILE = re.compile(r"/(?:(datasets)/)?([\w.-]+/[\w.-]+)/resolve/[^/]+/(.+)")


def _sha(content):
    return hashlib.sha1(content).hexdigest()


def _commit(files):
    return _sha(json.dumps({path: _sha(content) for path, content in files.items()}).encode())


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, body, status=200, headers=()):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (*headers, ("Content-Length", len(content))):
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), urlsplit(self.path).path
        address = f"http://{self.headers['Host']}"
        if path == "/api/repos/create":
            asked = json.loads(body)
            kind, name = f"{asked.get('type') or 'model'}s", f"{asked['organization']}/{asked['name']}"
            self.server.repositories.setdefault((kind, name), {})
            return self.reply({"url": f"{address}/{'datasets/' * (kind == 'datasets')}{name}"})
        if path == "/api/validate-yaml":
            return self.reply({})
        kind, name, action, _ = _API.fullmatch(path).groups()
        files = self.server.repositories[kind, name]
        if action == "preupload":
            paths = [file["path"] for file in json.loads(body)["files"]]
            return self.reply({"files": [{"path": p, "uploadMode": "regular", "shouldIgnore": False} for p in paths]})
        if action == "commit" and name.endswith("/dropped"):
            self.close_connection = True
            return None
        if action == "paths-info":
            return self.reply([entry for entry in self.tree(files) if entry["path"] in unquote(body.decode())])
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del files[line["value"]["path"]]
        return self.reply({"commitUrl": f"{address}/{name}/commit/{_commit(files)}", "commitOid": _commit(files)})

    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        found = _API.fullmatch(path) or _FILE.fullmatch(path)
        files = self.server.repositories.get((found[1] or "models", found[2])) if found else None
        if files is None:
            return self.reply({}, 404, [("X-Error-Code", "RepoNotFound")])
        headers = [("X-Repo-Commit", _commit(files))]
        if found.re is _API and found[3] == "tree":
            inside = found[4] or ""
            entries = [entry for entry in self.tree(files) if entry["path"].startswith(f"{inside}/" if inside else "")]
            return self.reply(entries)
        if found.re is _API:
            return self.reply({"id": found[2], "sha": _commit(files), "siblings": [{"rfilename": p} for p in files]})
        if found[3] not in files:
            return self.reply({}, 404, [*headers, ("X-Error-Code", "EntryNotFound")])
        return self.reply(files[found[3]], headers=[*headers, ("ETag", f'"{_sha(files[found[3]])}"')])

    do_HEAD = do_GET

    @staticmethod
    def tree(files):
        return [{"type": "file", "path": p, "size": len(content), "oid": _sha(content)} for p, content in files.items()]


@contextmanager
def loopback_hub(home):
    """Gives the repositories' files, and the environment that points a new process at them."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repositories = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(home), "HF_TOKEN": "x"}
        environment |= {"HF_HUB_CACHE": str(home / "hub"), "HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1"}
        environment |= {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
        try:
            yield server.repositories, environment
        finally:
            server.shutdown()
