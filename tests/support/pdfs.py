"""Small PDFs, written by hand so that a test says where each line stands."""

import zlib
from dataclasses import dataclass

from tests.support.server import Reply

_FONTS = ("Helvetica", "Helvetica-Bold", "Courier")
_ENCODING = "<</BaseEncoding/WinAnsiEncoding/Differences[1/fi]>>"


@dataclass
class Text:
    """Lines one under the other. `link` makes a link of the first."""

    lines: str
    y: float = 700
    x: float = 72
    size: float = 10
    font: str = "Helvetica"
    link: str = ""

    def operators(self):
        lines = (line.replace("ﬁ", "\x01").encode("cp1252") for line in self.lines.split("\n"))
        shown = " T* ".join(f"<{line.hex()}> Tj" for line in lines)
        return (
            f"BT /{self.font} {self.size} Tf {self.size * 1.2} TL {self.x} {self.y} Td {shown} ET"
        )

    def annotation(self):
        box = f"{self.x - 2} {self.y - 3} {self.x + 300} {self.y + self.size}"
        return f"<</Subtype/Link/Rect[{box}]/A<</S/URI/URI({self.link})>>>>" if self.link else ""


def pdf(*pages, title="", info="", trailer="", turned=False):
    """A page is a list of `Text`, or the bytes of its operators."""
    fonts = "".join(
        f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding{_ENCODING}>>"
        for name in _FONTS
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R/Lang(en-GB)>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
        f"<</Title<feff{title.encode('utf-16-be').hex()}>{info}>>".encode(),
    ]
    for page in pages:
        texts = [] if isinstance(page, bytes) else page
        operators = "\n".join(text.operators() for text in texts).encode() if texts else bytes(page)
        stream = zlib.compress(b"0 1 -1 0 792 0 cm " * turned + operators, 1)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {'792 612' if turned else '612 792'}]"
            f"/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R"
            f"/Annots[{''.join(text.annotation() for text in texts)}]>>".encode(),
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    body, table = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n", ""
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    ending = (
        f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n"
        f"<</Size {size}/Root 1 0 R/Info 3 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    )
    return body + ending.encode()


def letter(title, text, link=""):
    return pdf([Text(text, link=link)], title=title)


def scanned():
    return pdf(b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q")


def encrypted():
    """No password opens it, the empty one least of all."""
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    return pdf([Text("Salaries")], trailer=lock)


def greedy():
    """Less than a megabyte, which takes several hundred to open."""
    return pdf(b"BT /Helvetica 1 Tf " + b"(a) Tj " * 3_000_000 + b"ET")


def served(body, type="application/pdf", **headers):
    return Reply(body, type=type, headers=headers)
