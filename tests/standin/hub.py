"""As much of the Hugging Face hub as downloads need. Every model is one small file."""

import hashlib

from aiohttp import web


class Hub:
    def __init__(self):
        self.head = "a" * 40
        # By repository, revision and path.
        self.datasets = {}
        # The repositories whose files were asked for, in order, and how many requests fail first.
        self.downloads, self.failures = [], 0
        self.app = web.Application()
        self.app.add_routes(
            [
                web.get("/api/models/{org}/{name}", self.info),
                web.get("/api/models/{org}/{name}/revision/{revision}", self.info),
                web.get("/api/models/{org}/{name}/tree/{revision}", self.tree),
                web.get("/datasets/{org}/{name}/resolve/{revision}/{path:.+}", self.dataset_file),
                web.get("/{org}/{name}/resolve/{revision}/{path:.+}", self.model_file),
            ]
        )

    def commit(self, request):
        revision = request.match_info.get("revision", "main")
        return self.head if revision == "main" else revision

    async def info(self, request):
        if self.failures:
            self.failures -= 1
            return web.Response(status=503)
        repo = "{org}/{name}".format(**request.match_info)
        return web.json_response({"id": repo, "sha": self.commit(request), "siblings": [{"rfilename": "config.json"}]})

    async def tree(self, request):
        return web.json_response([{"type": "file", "path": "config.json", "size": 40, "oid": self.commit(request)}])

    def file(self, request, content):
        return web.Response(
            body=content, headers={"X-Repo-Commit": self.commit(request), "ETag": hashlib.sha1(content).hexdigest()}
        )

    async def model_file(self, request):
        if request.method == "GET":
            self.downloads.append(request.match_info["name"])
        return self.file(request, self.commit(request).encode())

    async def dataset_file(self, request):
        found = request.match_info
        content = self.datasets.get((f"{found['org']}/{found['name']}", found["revision"], found["path"]))
        return self.file(request, content) if content else web.Response(status=404)
