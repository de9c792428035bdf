"""Pages with lists, of our own writing."""

TREES = ["Oak", "Ash", "Beech", "Rowan", "Hazel", "Alder"]


def about(name):
    return (
        f"<p>The {name} grows well in damp ground, gives shade in summer, and feeds many birds "
        f"in the autumn.</p>"
    )


def article(title, body, head=""):
    menu = "".join(
        f'<li><a href="/{n}">{n}</a></li>' for n in "Home News Shop Help Jobs About".split()
    )
    return (
        f"<html><head><title>{title} | Garden "
        f"Notes</title>{head}</head><body><nav><ul>{menu}</ul></nav>"
        f"<main><h1>{title}</h1><p>We planted many trees over the years, and these did best "
        f"of all.</p>"
        f"{body}</main><footer><h3>Contact</h3></footer></body></html>"
    )


def headed(names, first=1, step=1):
    return "".join(
        f"<h2>{first + step * at}. {name}</h2>{about(name)}" for at, name in enumerate(names)
    )


TREE_PAGE = article("The 6 best trees for small gardens", headed(TREES))

LAKES = """<html><title>List of lakes of Norland</title><h1>List of lakes of Norland</h1>
<h2>Key</h2><table><tr><th>Mark</th><th>Meaning</th></tr>
<tr><td>*</td><td>Shared</td></tr>
<tr><td>+</td><td>Dammed</td></tr></table>
<h2>Lakes</h2><table>
<tr><th rowspan=2>Lake</th><th colspan=2>Area<sup><a href="#n">[1]</a></sup></th>
<th rowspan=2>Depth (m)</th><th rowspan=2>County</th></tr>
<tr><th>km²</th><th>sq mi</th></tr>
<tr><td>Total</td><td>2,340.5</td><td>903</td><td>–</td><td></td></tr>
<tr><td><a href="/wiki/Long">Long Water</a>[a]</td><td>1,200</td>
<td>463</td>
<td>90</td><td rowspan=2>Eastshire</td></tr>
<tr><td>Mere / Mare</td><td><span style="display:none">0950</span>950</td>
<td>367</td><td>1,010</td></tr>
<tr><td>Tarn †</td><td>180.5</td><td>70</td><td>200</td><td>Westshire</td></tr>
<tr><td>Pool</td><td>10</td><td>4</td><td>8</td><td>Westshire</td></tr></table>"""


def names(found):
    return found and [item.name for item in found.items]
