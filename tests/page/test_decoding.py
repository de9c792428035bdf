import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine.page.decoding import decode_as, decode_html, decode_text
from sitemine.page.html.parse import parse_document
from tests.support.corpus import item_of

TEXTS = {
    "cp1252": "Le café coûte 3 € près de l’hôtel, et la crème brûlée est déjà prête.",
    "cp1251": "Съешь ещё этих мягких французских булок и выпей чаю, пока он не остыл совсем.",
    "koi8_r": "Съешь ещё этих мягких французских булок и выпей чаю, пока он не остыл совсем.",
    "shift_jis": "今日は天気がとても良いので、公園まで散歩に行きました。桜の花がきれいでした。",
    "euc_jp": "今日は天気がとても良いので、公園まで散歩に行きました。桜の花がきれいでした。",
    "gbk": "今天天气很好，我们一起去公园散步，看到了很多美丽的花，大家都非常高兴。",
    "euc_kr": "오늘은 날씨가 좋아서 친구들과 함께 공원에 산책을 하러 갔습니다.",
    "utf-8": "Zażółć gęślą jaźń, 今日は, и чай.",
}


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize(("header", "meta"), [("RIGHT", ""), ("", "RIGHT"), ("nonsense", "RIGHT")])
def test_a_correct_label_gives_the_right_text(encoding, header, meta):
    label = encoding.replace("_r", "-r").replace("euc_", "euc-")
    tag = f'<meta charset="{label}">' if meta else ""
    html = f"<html><head>{tag}</head><body><p>{TEXTS[encoding]}</p>"
    content_type = f"text/html; charset={header.replace('RIGHT', label)}" if header else "text/html"
    assert decode_html(html.encode(encoding), content_type)[0] == html


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("windows-1252", "cp1252", "Add ½ cup, ¼ spoon and ¾ of the rest."),
        ("iso-8859-1", "cp1252", "“Tea” costs £5 a m³."),
        ("windows-1252", "cp1252", "Mojibake looks like Ã© in an article about it."),
        ("iso-8859-2", "iso8859_2", "Š"),
        ("windows-1257", "cp1257", "Æ"),
    ],
)
def test_a_correct_label_is_never_overruled_by_a_likelier_reading(label, encoding, text):
    html = f'<meta charset="{label}"><p>{text}'
    assert item_of(html.encode(encoding)).text == text
    assert item_of(text.encode(encoding), content_type=f"text/html; charset={label}").text == text


@pytest.mark.parametrize("encoding", TEXTS)
def test_a_page_with_no_label_is_recognised(encoding):
    html = f"<p>{TEXTS[encoding]}"
    assert decode_html(html.encode(encoding), "text/html")[0] == html


@given(st.text(), st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]))
def test_a_byte_order_mark_beats_the_header(text, encoding):
    html = f"<p>{text}"
    assert decode_html(f"\ufeff{html}".encode(encoding), "text/html; charset=koi8-r")[0] == html


def test_one_bad_byte_does_not_spoil_a_labelled_page():
    body = "<p>Crème brûlée à côté".encode() + b" \xff"
    assert decode_html(body, "text/html; charset=utf-8")[0] == "<p>Crème brûlée à côté \ufffd"


@given(
    st.binary(max_size=200),
    st.sampled_from(["", "x-user-defined", "iso-2022-kr", "utf-16", "shift_jis"]),
)
def test_any_page_reads_the_same_again_from_its_stored_encoding(data, label):
    body = b'<p><a href="?q=\xe9">' + data
    document = item_of(body, content_type=f"text/html; charset={label}").parsed.document
    assert decode_as(body, document.encoding) == decode_html(body, f"text/html; charset={label}")[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_markup_in_a_users_file_is_no_label(encoding):
    text = '{"html": "<meta charset=koi8-r><p>Add ½ cup of crème brûlée."}'
    assert decode_text(text.encode(encoding)) == text


def test_the_domain_helps_where_a_short_page_names_no_encoding():
    body = "<title>Őrség</title>".encode("cp1250")
    assert parse_document("https://example.hu/", body, "text/html").title == "Őrség"
    assert parse_document("https://example.pt/", body, "text/html").title == "Õrség"
