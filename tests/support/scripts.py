"""A site in many scripts, and the pages that each query must find on it."""

from html import escape

TEXTS = {
    "th": "ร้านของเราขายเครื่องปั้นดินเผาทุกวัน เตาร้อน",
    "th2": "ตาของเขาดันประตู",
    "lo": "ຂ້ອຍມັກກິນເຂົ້າໜຽວຫຼາຍ",
    "km": "ខ្ញុំរស់នៅប្រទេស\u200bកម្ពុជាយូរហើយ។",
    "my": "ကျွန်တော်မြန်မာစကားပြောတတ်သည်။",
    "bo": "ང་ཚོའི་སློབ་གྲྭར་བོད་ཡིག་སློབ།",
    "zh": "我们的茶壶产自景德镇，京都也有𠮷字。用Python写的",
    "zh2": "他在山东。京剧很好",
    "ja": "東京でおいしいパンとｶﾞﾗｽのコップを買った",
    "ja2": "カラスがバンに乗る",
    "ko": "서울에서 도자기를 만들고 물을 마신다. Django는 사과",
    "ko2": "물건과 한국 대학교에서도",
    "ar": "قرأت بالكِتَابِ عن الفـــخار وأحمد في ٢٠٢٤",
    "fa": "این کتاب\u200cها را می\u200cخواهم، یک",
    "he": "למדתי בְּבֵית ספר והשָׁלוֹם",
    "fr": "L’eau du cœur de l'été",
    "fr2": "Une eau fraîche",
    "tr": "İstanbul'da ILIK bir gün, Diyarbakır",
    "de": "Die Töpfer\xadscheibe dreht sich in der Straße",
    "de2": "Eine Scheibe Brot, GROSSE Ha\u0308user",
    "el": "Ο κόσμος της οδού",
    "ru": "Старый за\u0301мок, ёлка и мой дом",
    "ru2": "Это мои книги",
    "hi": "कुम्हार दिन भर काम करता है। क्\u200dषमा",
    "hi2": "यह दान की कमी है।",
    "odd": "The ﬁring of Ｋｉｌｎｓ™: stone\u200bware, earth\u2060en \u200fjug\u200es glazed bowls",
    "en": "“Kilns” — fired daily. Bowls are glazed in a café, possibly at example.org/pot_shop.",
    "long": "他的书在这里的桌上。" * 20_000 + "最后的陶轮 lastly turning",
}

FOUND = {
    # Scripts without spaces
    "ดินเผา": "th",
    "ตา": "th2",
    "ดัน": "th2",
    "ເຂົ້າໜຽວ": "lo",
    "កម្ពុជា": "km",
    "ប្រទេសកម្ពុជា": "km",
    "កម្ពុជា។។": "km",
    "។.។": "",
    "မြန်မာ": "my",
    "བོད་ཡིག": "bo",
    "ང་ཚོ": "bo",
    "茶": "zh",
    "𠮷": "zh",
    "景德镇": "zh",
    "京": "ja zh zh2",
    "东京": "",
    "python": "zh",
    "おいしい": "ja",
    "コップ 東京": "ja",
    '"的陶轮 last"': "",
    '"的陶轮 lastly turned"': "long",
    # Particles
    "서울": "ko",
    "도자기": "ko",
    "도자기는": "ko",
    "물": "ko",
    "사": "",
    "django": "ko",
    '"한국 대학교"': "ko2",
    "كتاب": "ar fa",
    "الكتاب": "ar fa",
    "שלום": "he",
    '"בית ספר"': "he",
    "eau": "fr fr2",
    "l'eau": "fr fr2",
    '"l\'eau"': "fr",
    "istanbul": "tr",
    "İstanbul'dan": "tr",
    # Marks that are optional, and marks that are not
    "فخار": "ar",
    "احمد": "ar",
    "ete coeur": "fr",
    "замок елка": "ru",
    "мой": "ru",
    "мои": "ru2",
    "दिन": "hi",
    "कम": "",
    "パン": "ja",
    "カラス": "ja2",
    # Invisible characters
    "Töpferscheibe": "de",
    "Töp\xadferscheibe": "de",
    "scheibe": "de2",
    "stoneware earthen jug": "odd",
    "ware": "odd",
    "میخواهم": "fa",
    "می\u200cخواهم": "fa",
    "क्षमा": "hi",
    # Compatibility forms
    "ガラス": "ja",
    "カ\u3099ラス": "ja",
    "häuser": "de2",
    "ｃａｆｅ\u0301": "en",
    "يك": "fa",
    "2024": "ar",
    # Case
    "ılık DİYARBAKIR": "tr",
    "STRASSE": "de",
    "große": "de2",
    "ΚΟΣΜΟΣ": "el",
    "κοσμοσ": "el",
    # English, on plain pages and on others
    "kiln fires": "en odd",
    '"glazing bowl"': "odd",
    '"bowl is glazed"': "",
    "possible": "en",
    "example shop": "en",
}


def site():
    """The pages by path. Their titles are their names."""
    return {
        f"/{name}": f"<meta charset=utf-8><title>{name}</title><p>{escape(text)}</p>"
        for name, text in TEXTS.items()
    }
