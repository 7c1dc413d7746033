"""A child process, as started by a script that has no `if __name__ == "__main__"`."""

import asyncio
import os
import sys
from pathlib import Path

SCRIPT = """
import asyncio
from bot.runtime.child_process import ChildProcess, Limits
from tests.support import jobs

async def show(stage, done):
    print(stage, done, flush=True)

print("started", flush=True)
asyncio.run(ChildProcess(Limits(niceness=0, blas_threads=1)).run(jobs.report_and_wait, show))
"""


async def test_it_skips_the_script_and_the_working_folder_and_dies_with_its_parent(tmp_path):
    script = tmp_path / "scripts" / "run.py"
    script.parent.mkdir()
    script.write_text(SCRIPT)
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "__init__.py").write_text("raise SystemExit('the wrong package')")
    path = os.pathsep.join([str(Path(__file__).parents[2]), os.environ["PYTHONPATH"]])
    parent = await asyncio.create_subprocess_exec(
        sys.executable, script, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, stdout=asyncio.subprocess.PIPE
    )
    async with asyncio.timeout(60):
        try:
            lines = [(await parent.stdout.readline()).strip() for _ in range(2)]
        finally:
            parent.kill()
        assert lines == [b"started", b"Waiting 0.5"]
        assert await parent.stdout.read() == b""  # the output ends only when the child has closed it too
        await parent.wait()
