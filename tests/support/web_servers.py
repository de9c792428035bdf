"""Debian's nginx and Apache on loopback, with a file of rules before a static site or a script."""

import subprocess
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests.support import needs
from tests.support.daemons import free_port, is_listening, until

NGINX = """daemon off; master_process off; pid {folder}/nginx.pid; events {{}}
http {{
  access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{
    listen 127.0.0.1:{port}; root {folder}/site; index index.html index.php;
    include {folder}/rules;
    {front}
  }}
}}"""
APACHE = """ServerName 127.0.0.1
Listen 127.0.0.1:{port}
LoadModule mpm_prefork_module /usr/lib/apache2/modules/mod_mpm_prefork.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
LoadModule dir_module /usr/lib/apache2/modules/mod_dir.so
LoadModule rewrite_module /usr/lib/apache2/modules/mod_rewrite.so
User nobody
PidFile {folder}/apache.pid
ErrorLog {folder}/apache.log
DocumentRoot {folder}/site
DirectoryIndex index.html index.php
<Directory {folder}/site>
  AllowOverride All
</Directory>
Include {folder}/rules
"""
NGINX_FRONT = "location / { try_files $uri $uri/ /index.php?$args; }"
APACHE_FRONT = """RewriteEngine On
RewriteCond %{REQUEST_FILENAME} !-f
RewriteCond %{REQUEST_FILENAME} !-d
RewriteRule . /index.php [L]
"""


@contextmanager
def serving(name, rules, files=()):
    """Gives a function from a path to the target of its 301, or else to its status.

    `name` is nginx, apache or htaccess. With index.php among `files`, that answers for all others.
    """
    # Not in a test's own folder, which Apache's user may not enter.
    with tempfile.TemporaryDirectory() as temporary:
        folder, port, has_front = Path(temporary), free_port(), "index.php" in files
        folder.chmod(0o755)
        texts = {f"site/{file}": "A page" for file in files} | {
            "rules": rules * (name != "htaccess"),
            "site/.htaccess": rules * (name == "htaccess") + APACHE_FRONT * has_front,
            "main": (NGINX if name == "nginx" else APACHE).format(
                folder=folder, port=port, front=NGINX_FRONT * has_front
            ),
        }
        for file, text in texts.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
        if name == "nginx":
            command = [needs.program("nginx", "/usr/sbin/nginx"), "-e", "stderr", "-c"]
        else:
            command = [needs.program("apache2", "/usr/sbin/apache2"), "-X", "-f"]
        with subprocess.Popen([*command, folder / "main"], start_new_session=True) as process:
            try:
                until(lambda: process.poll() is not None or is_listening(port))
                assert process.poll() is None, f"{name} refused the rules"
                yield lambda path: _answer(port, path)
            finally:
                process.kill()


def _answer(port, path):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", path, headers={"Connection": "close"})
    with connection.getresponse() as response:
        status, location = response.status, response.headers["Location"]
    connection.close()
    return location.removeprefix(f"http://127.0.0.1:{port}") if status == 301 else status
