"""A site to crawl, and crawls of it that are killed."""

import random
import subprocess
import threading

from tests.support.server import Reply, page, redirect


def tangled_site(size, seed=0):
    """Cross-links, redirects, copies, errors, and pages that only a sitemap leads to."""
    chance = random.Random(seed)
    routes = {"/": page("Home", "/p0", "/p1"), "/map": page("Only in the sitemap", "/p3")}
    for n in range(size):
        links = [f"/p{k}" for k in (2 * n + 1, 2 * n + 2, chance.randrange(size)) if k < size]
        links += [f"/old{n}", f"/copy{n}", f"/gone{n}", "https://elsewhere.test/"] * (n % 10 == 0)
        words = " ".join(chance.choices(["tea", "pot", "leaf", "cup", "steam", "brew"], k=60))
        routes[f"/p{n}"] = routes[f"/copy{n}"] = page(f"Page {n}", *links, body=f"<p>{words}</p>")
        routes[f"/old{n}"] = redirect(f"/p{chance.randrange(size)}")
    routes["/sitemap.xml"] = Reply("<urlset><url><loc>/map</loc></url></urlset>", type="text/xml")
    return routes


def crawl_and_kill(work, server, command, chance, longest):
    """Kill at a random time after the first request. Returns False if the crawl ended first."""
    asked = len(server.seen)
    with work.start(*command) as process:
        while len(server.seen) == asked and process.poll() is None:
            threading.Event().wait(0.005)
        try:
            process.wait(chance.uniform(0, longest))
        except subprocess.TimeoutExpired:
            process.kill()
            return True
        assert process.returncode == 0, process.stderr.read()
        return False
