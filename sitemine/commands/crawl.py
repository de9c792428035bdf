import argparse

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess

from sitemine.config.checks import check_logging
from sitemine.errors import ReportedError, SitemineError, UsageError
from sitemine.output.terminal import say
from sitemine.spiders.process import run_spider


class Command(crawl.Command):
    """`scrapy crawl` with one-line errors, and a failing status for a failed crawl."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        try:
            check_logging(self.settings)
        except UsageError as error:
            say(f"Error: {error}")
            raise SystemExit(error.exit_status) from None

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        process = self.crawler_process
        if len(args) != 1 or not isinstance(process, AsyncCrawlerProcess):
            return super().run(args, opts)
        try:
            if args[0] not in (names := process.spider_loader.list()):
                raise UsageError(f"There is no spider {args[0]}. Choose from: {', '.join(names)}.")
            outcome = run_spider(process, self._create_crawler(args[0]), opts.spargs)
            outcome.raise_problems()
            if outcome.answer:
                say(outcome.answer.verdict)
        except SitemineError as error:
            if not isinstance(error, ReportedError):
                say(f"Error: {error}")
            self.exitcode = error.exit_status
        return None
