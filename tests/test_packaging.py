import subprocess
import sys
import zipfile

from tests.support.report import unpacked
from tests.support.workspace import ROOT


def test_the_wheel_does_the_main_job_from_an_empty_folder(
    work, serve, sample_site, tmp_path_factory
):
    built = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", built]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(built.glob("*.whl"))) as wheel:
        wheel.extractall(built / "site")
    env = {"PYTHONPATH": str(built / "site")}
    where = "import sitemine as a, sitemine_analysis as b; print(a.__file__, b.__file__)"
    assert work.run("python", "-c", where, env=env).stdout.count(str(built)) == 2

    url = f"{serve(sample_site).url}/index.html"
    work.scrapy(url, env=env)
    work.sitemine("run", url, env=env)
    assert "Truing a wheel" in unpacked(work.folder / "sitemine-report/index.html")


def test_the_demo_prints_the_map_and_the_path_of_the_report(work):
    done = work.run("python", ROOT / "examples/demo.py")
    assert "├─ Vegetables  7 pages" in done.stdout
    assert "Archives" not in done.stdout
    assert done.stderr.endswith("demo/sample/index.html\n")
