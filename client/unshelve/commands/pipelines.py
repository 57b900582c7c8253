"""`unshelve pipelines`."""

from unshelve.commands.progress import say
from unshelve.commands.server import connect


def pipelines(project: str, use: str | None) -> None:
    with connect() as client:
        if use is not None:
            client.use_pipeline(project, None if use == "none" else use)
        in_use = client.project(project).pipeline_id
        for each in client.pipelines(project):
            mark = "*" if each.id == in_use else " "
            scores = f"CER {each.cer:5.2f}  WER {each.wer:5.2f}"
            print(f"{mark} {each.id}  {each.created.astimezone():%Y-%m-%d %H:%M}  {scores}  {each.name}")
    say("* is in use." if in_use else "No trained pipeline is in use.")
