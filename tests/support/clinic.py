"""A small site whose pages answer questions in other words than those that they use."""

TEXTS = {
    "Pay your bill": "Invoices can be settled here by card or by bank transfer, day and night.",
    "Podiatry": "Our podiatrists treat bunions, heel pain and ingrown toenails.",
    "Sleep clinic": "We diagnose apnoea and insomnia in an overnight study.",
    "Cafeteria": "Hot meals, sandwiches and coffee are served on the ground floor.",
    "Parking": "The streetcar stops outside. Visitors leave their vehicles in the north garage.",
}
GUIDE = """
<h1>Patient guide</h1><p>This guide follows a stay from the first day to the last.</p>
<section id="arrive"><h2>On arrival</h2><p>Report to reception with your letter.</p></section>
<h2>Going home</h2><p>A nurse will give you your medicines and a discharge summary.</p>
<h2><a name="ids"></a>ward_code</h2><p>It is printed on your wristband.</p>
"""
GERMAN = {
    "/rechnung": "Sie können Ihre Rechnung hier mit der Karte oder mit einer Überweisung zahlen.",
    "/essen": "Im Erdgeschoss gibt es jeden Tag warme Mahlzeiten und auch belegte Brote für alle.",
    "/parken": "Die Besucher stellen ihre Fahrzeuge in der Garage auf der Nordseite des Hauses ab.",
}


def in_german():
    return {path: f'<html lang="de"><p>{text}' for path, text in GERMAN.items()}


def path_of(title):
    return "/" + title.lower().replace(" ", "-")


def pages():
    site = {
        path_of(title): f"<title>{title}</title><h1>{title}</h1><p>{text}</p>"
        for title, text in TEXTS.items()
    }
    site["/guide"] = f"<title>Patient guide</title>{GUIDE}"
    site["/news"] = "<title>News</title><p>Each ward has a code. Ask for the ward_code. " * 3
    links = "".join(f'<li><a href="{path}">→</a>' for path in site)
    site["/"] = f"<title>Riverside</title><p>This is the hospital of the town.</p><ul>{links}</ul>"
    return {path: f'<html lang="en">{html}' for path, html in site.items()}
