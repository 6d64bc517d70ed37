"""`driftglass jobs`: the job routes of a running gateway, or one job run here."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from typer import Argument, Option, Typer

from driftglass.cli.files import print_json, read_file, write_file
from driftglass.cli.options import DataDir, Gateway, ProfileOption
from driftglass.cli.progress import stage_bars
from driftglass.cli.tables import listing
from driftglass.client import Client
from driftglass.client.transports import LOCAL
from driftglass.core.documents import convert, read_document
from driftglass.core.errors import Conflict
from driftglass.core.jobs import MAX_UPLOAD_BYTES, Artifact, Job
from driftglass.core.requests import MAX_BODY_BYTES
from driftglass.jobs.registry import Spec

JobArgument = Annotated[str, Argument(metavar="JOB")]
JobFile = Annotated[Path, Argument(exists=True, dir_okay=False)]

app = Typer(help="Submit and follow jobs.", no_args_is_help=True)


@app.command()
def submit(
    file: JobFile,
    wait: Annotated[bool, Option(help="Show progress until the job is over.")] = True,
    profile: ProfileOption = None,
    url: Gateway = LOCAL,
) -> None:
    """Submit the spec in a JSON or YAML file, and print the job's id."""
    job = Client(url).submit(_read_spec(file, profile))
    print(job.id, flush=True)
    if wait:
        watch(job.id, url)


@app.command()
def run(
    file: JobFile,
    to: Annotated[Path | None, Option(file_okay=False, show_default="./KIND-DIGEST")] = None,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Do the spec's job here, with no service, and save its files. Run it again to resume."""
    from driftglass.notebook import Lab

    spec = _read_spec(file, profile)
    with Lab(profile, data_dir=data_dir) as lab:
        with stage_bars() as show_stage:
            artifacts = lab.run(spec, show_stage).artifacts
        folder = to or Path(f"{spec['kind']}-{artifacts['result.json'].id[:8]}")
        _save(artifacts, lab.read, folder)


@app.command("list")
def list_(limit: Annotated[int, Option(min=1, max=200)] = 20, url: Gateway = LOCAL) -> None:
    """List the newest jobs."""
    with listing("job", "kind", "profile", "status", "done", "submitted") as table:
        for job in Client(url).jobs(limit=limit).jobs:
            done, submitted = f"{job.progress:.0%}", f"{job.created_at.astimezone():%Y-%m-%d %H:%M}"
            table.add_row(job.id, job.kind, job.profile, job.status, done, submitted)


@app.command()
def show(id: JobArgument, url: Gateway = LOCAL) -> None:
    """Print a job as JSON, with its result if it has one."""
    print_json(Client(url).job(id))


@app.command()
def watch(id: JobArgument, url: Gateway = LOCAL) -> None:
    """Show progress until a job is over. Ctrl-C leaves it running."""
    for key, value in (followed(Client(url), id).result or {}).items():
        if key in ("bundle", "draft", "trait", "dictionary", "atlas", "adapter"):
            print(f"{key.title()}: {value}", file=sys.stderr)
    print(f"Report: {url.rstrip('/')}/v1/jobs/{id}/artifacts/report.html", file=sys.stderr)


@app.command()
def cancel(id: JobArgument, url: Gateway = LOCAL) -> None:
    """Stop a job."""
    print(Client(url).cancel_job(id).status)


@app.command()
def retry(id: JobArgument, url: Gateway = LOCAL) -> None:
    """Carry on a failed or cancelled job."""
    print(Client(url).retry_job(id).status)


@app.command()
def delete(id: JobArgument, url: Gateway = LOCAL) -> None:
    """Stop a job, and delete it with the files that only it used."""
    Client(url).delete_job(id)


@app.command()
def delete_artifact(id: Annotated[str, Argument(metavar="ARTIFACT")], url: Gateway = LOCAL) -> None:
    """Delete an uploaded file, or one that a job made."""
    Client(url).delete_artifact(id)


@app.command()
def download(
    id: JobArgument,
    to: Annotated[Path | None, Option(file_okay=False, show_default="./JOB")] = None,
    url: Gateway = LOCAL,
) -> None:
    """Save all of a job's files in a folder."""
    client = Client(url)
    _save(client.job(id).succeeded().artifacts, client.download, to or Path(id))


@app.command()
def upload(file: JobFile, url: Gateway = LOCAL) -> None:
    """Store a file for a job, such as a corpus, and print its id."""
    print(Client(url).upload(read_file(file, MAX_UPLOAD_BYTES)).id)


@app.command()
def add_trait(
    file: JobFile,
    name: Annotated[str | None, Option(help="Needed for a persona_vectors file.")] = None,
    description: str | None = None,
    url: Gateway = LOCAL,
) -> None:
    """Check and store a trait file, and print its id."""
    data = read_file(file, MAX_BODY_BYTES)
    print(Client(url).add_trait(data, name=name, description=description).id)


def followed(client: Client, id: str) -> Job:
    """Show a job's progress, and return it once it has succeeded."""
    with stage_bars() as show_stage:
        for job in client.watch(id):
            if stage := job.stage:
                show_stage(stage.name, stage.done, stage.total, job.progress, job.eta_seconds)
    return job.succeeded()


def _read_spec(file: Path, profile: str | None) -> dict[str, Any]:
    fields = read_document(read_file(file, MAX_BODY_BYTES), str(file))
    spec = convert(fields, Spec, f"The spec in {file}")
    return dict(msgspec.to_builtins(spec), profile=profile or spec.profile)


def _save(artifacts: Mapping[str, Artifact], read: Callable[[str], bytes], folder: Path) -> None:
    for name, artifact in artifacts.items():
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise Conflict(f"{folder / name} is outside {folder}.")
        write_file(folder / name, read(artifact.id))
