"""Debian's nginx and Apache on loopback, with a file of rules."""

import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

from tests.support import needs
from tests.support.daemons import free_port, is_listening, until

NGINX = """daemon off; master_process off; pid {folder}/nginx.pid; events {{}}
http {{
  access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{ listen 127.0.0.1:{port}; include {rules}; location / {{ return 404; }} }}
}}"""
APACHE = """ServerName 127.0.0.1
Listen 127.0.0.1:{port}
LoadModule mpm_prefork_module /usr/lib/apache2/modules/mod_mpm_prefork.so
LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
LoadModule rewrite_module /usr/lib/apache2/modules/mod_rewrite.so
User nobody
PidFile {folder}/apache.pid
ErrorLog {folder}/apache.log
DocumentRoot /usr/share/common-licenses
Include {rules}
"""


@contextmanager
def serving(name, rules):
    """Gives a function from a path to where it is redirected, or to None."""
    port, config = free_port(), rules.with_name(f"{name}.main")
    template = NGINX if name == "nginx" else APACHE
    config.write_text(template.format(folder=rules.parent, port=port, rules=rules))
    if name == "nginx":
        command = [needs.program("nginx", "/usr/sbin/nginx"), "-e", "stderr", "-c", config]
    else:
        command = [needs.program("apache2", "/usr/sbin/apache2"), "-X", "-f", config]

    def target_of(path):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers={"Connection": "close"})
        with connection.getresponse() as response:
            location = response.headers["Location"] if response.status == 301 else None
        connection.close()
        return location and location.removeprefix(f"http://127.0.0.1:{port}")

    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            until(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, f"{name} refused the rules"
            yield target_of
        finally:
            process.kill()
