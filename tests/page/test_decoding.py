import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitemine.page.decoding import decode_html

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
@pytest.mark.parametrize(
    ("header", "meta"),
    [
        ("RIGHT", ""),
        ("", "RIGHT"),
        ("utf-8", "RIGHT"),
        ("iso-8859-1", "RIGHT"),
        ("", ""),
        ("utf-8", ""),
        ("iso-8859-1", ""),
        ("nonsense", ""),
    ],
)
def test_text_is_right_however_it_is_declared(encoding, header, meta):
    label = encoding.replace("koi8_r", "koi8-r").replace("euc_", "euc-")
    tag = f'<meta charset="{meta.replace("RIGHT", label)}">' if meta else ""
    html = f"<html><head>{tag}</head><body><p>{TEXTS[encoding]}</p>"
    content_type = f"text/html; charset={header.replace('RIGHT', label)}" if header else "text/html"
    assert decode_html(html.encode(encoding), content_type)[0] == html


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Proszę podać hasło, żeby się zalogować."),
        ("iso8859_2", "Příliš mnoho lidí čeká na vlak, který má zpoždění."),
        ("cp1254", "Bugün hava çok güzel, dışarı çıkalım mı?"),
        ("cp1252", "Naïve — a “résumé” costs £5."),
    ],
)
def test_an_undeclared_latin_code_page(encoding, text):
    assert decode_html(f"<p>{text}".encode(encoding))[0] == f"<p>{text}"


@given(st.text(), st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]))
def test_a_byte_order_mark_beats_the_header(text, encoding):
    html = f"<p>{text}"
    assert decode_html(f"\ufeff{html}".encode(encoding), "text/html; charset=koi8-r")[0] == html


def test_one_bad_byte_does_not_spoil_a_utf8_page():
    body = "<p>Crème brûlée à côté".encode() + b" \xff"
    assert decode_html(body, "text/html; charset=iso-8859-1")[0] == "<p>Crème brûlée à côté \ufffd"


@given(st.binary(max_size=200))
def test_any_bytes_decode_in_the_encoding_that_is_reported(body):
    text, encoding = decode_html(b"<p>" + body)
    assert (b"<p>" + body).decode(encoding, "replace") == text


def test_one_cut_character_does_not_refute_a_label():
    body = TEXTS["gbk"].encode("gbk")
    assert decode_html(body + body[:1] + b"<p>", "text/html; charset=gbk")[0].startswith(
        TEXTS["gbk"]
    )


def test_a_wrong_latin_label_gives_way():
    russian = f'<meta charset="windows-1251">{TEXTS["cp1251"]}'
    assert decode_html(russian.encode("cp1251"), "text/html; charset=iso-8859-2")[0] == russian
    polish = "Świeża herbata jest gorąca, więc proszę uważać i pić ją powoli."
    assert decode_html(polish.encode("iso8859_2"), "text/html; charset=iso-8859-1")[0] == polish
