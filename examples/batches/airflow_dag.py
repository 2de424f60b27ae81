"""Reads each day's folder once, however often a task is retried. For Airflow 3."""

import os
from datetime import datetime

import requests
from airflow.sdk import PokeReturnValue, dag, task

BATCHES = os.environ.get("UNCHART_SERVER", "http://127.0.0.1:8080") + "/v1/batches"
HEADERS = {"Authorization": "Bearer " + os.environ.get("UNCHART_API_KEY", "none")}
ARCHIVE = os.environ.get("CHARTS_ARCHIVE", "s3://archive/reports")
OUT = os.environ.get("CHARTS_OUT", "/data/cells")


def call(method, path="", headers=None, **options):
    response = requests.request(method, BATCHES + path, headers={**HEADERS, **(headers or {})}, timeout=600, **options)
    if not response.ok:
        raise RuntimeError(response.json()["detail"])
    return response


@dag(schedule="@daily", start_date=datetime(2027, 1, 1), default_args={"retries": 3})
def nightly_charts():
    @task
    def submit(ds=None):
        options = {"prefix": f"{ARCHIVE}/{ds}", "maxDollars": 50}
        return call("POST", params=options, headers={"Idempotency-Key": f"nightly-{ds}"}).json()["id"]

    # Between looks, a rescheduled sensor holds no worker.
    @task.sensor(mode="reschedule", poke_interval=60, timeout=20 * 3600)
    def wait(batch_id):
        batch = call("GET", f"/{batch_id}", params={"wait": 20}).json()
        if batch["status"] in ("paused", "cancelled"):
            raise RuntimeError(f"the batch is {batch['status']}: {batch.get('reason')}")
        if batch["status"] == "running" or batch["restoring"]:
            return PokeReturnValue(is_done=False)
        # A batch is done when all its work has ended, however that went.
        if batch["errors"] or batch["charts"]["done"] == 0 < batch["charts"]["total"]:
            raise RuntimeError(f"batch {batch_id} was not read whole: {batch['errors'] or 'no chart could be read'}")
        return PokeReturnValue(is_done=True, xcom_value=batch_id)

    @task
    def load(batch_id, ds=None):
        export = call("GET", f"/{batch_id}/export", params={"format": "parquet"}, stream=True)
        with open(f"{OUT}/{ds}.parquet", "wb") as cells:
            for chunk in export.iter_content(1 << 20):
                cells.write(chunk)

    load(wait(submit()))


nightly_charts()
