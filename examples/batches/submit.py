"""python submit.py MANIFEST KEY: reads a manifest as a batch, and writes cells.parquet."""

import os
import sys

import requests

BATCHES = os.environ.get("UNCHART_SERVER", "http://127.0.0.1:8080") + "/v1/batches"
session = requests.Session()
session.headers["Authorization"] = "Bearer " + os.environ.get("UNCHART_API_KEY", "none")


def call(method, path="", **options):
    response = session.request(method, BATCHES + path, timeout=600, **options)
    if not response.ok:
        sys.exit(response.json()["detail"])
    return response


with open(sys.argv[1], "rb") as manifest:
    batch = call("POST", data=manifest, params={"maxCalls": 1000}, headers={"Idempotency-Key": sys.argv[2]}).json()

while batch["status"] == "running" or batch["restoring"]:
    batch = call("GET", f"/{batch['id']}", params={"wait": 50}).json()
if batch["status"] != "done":
    sys.exit(f"the batch is {batch['status']}: {batch.get('reason')}")

with open("cells.parquet", "wb") as cells:
    for chunk in call("GET", f"/{batch['id']}/export", params={"format": "parquet"}, stream=True).iter_content(1 << 20):
        cells.write(chunk)
print(batch["charts"], batch["spent"])

# A batch is done when all its work has ended, however that went.
if batch["errors"] or batch["charts"]["done"] == 0 < batch["charts"]["total"]:
    sys.exit(f"batch {batch['id']} was not read whole: {batch['errors'] or 'no chart could be read'}")
