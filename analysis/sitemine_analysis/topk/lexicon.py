"""The words that titles and queries are read with. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBER_WORDS = {
    **dict(
        zip(
            "two three four five six seven eight nine ten eleven twelve".split(),
            range(2, 13),
            strict=True,
        )
    ),
    **dict(
        zip(
            "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(),
            range(13, 20),
            strict=True,
        )
    ),
    **dict(
        zip(
            "twenty thirty forty fifty sixty seventy eighty ninety".split(),
            range(20, 100, 10),
            strict=True,
        )
    ),
    "dozen": 12,
    "hundred": 100,
}

UNITS = _words(
    """
    second seconds secs minute minutes min mins hour hours hrs day days night nights week weeks
    month months year years yrs decade decades century centuries time times percent per pct cent
    cents thousand million millions billion billions trillion dollars euros pounds bucks lbs kg
    kilos grams tons tonnes miles mile km kilometers kilometres meters metres feet foot ft inch
    inches degree degrees points acres gallons liters litres calories byte bytes bits bit kb mb gb
    tb gigabytes terabytes mph hp fps volts watts am pm x plus pro max to or out vs runs goals
    yards votes seats january february march april may june july august september october november
    december prozent jahre jahren tage tagen wochen monate monaten stunden minuten millionen
    milliarden euro ans jours heures mois años días horas meses minutos millones anos dias milhões
    anni giorni ore milioni jaar dagen procent lat dni år лет года год дней часов минут млн тысяч
    """
)

COUNTED_PARTS = _words(
    "star bedroom bed piece person seater door ingredient course speed cylinder player burner tier"
)

LIST_NOUNS = _words(
    """
    ways tips things reasons ideas steps signs facts lessons mistakes tricks secrets rules habits
    examples questions trends tools alternatives myths hacks strategies benefits principles
    practices takeaways recipes quotes picks predictions methods techniques resources apps
    essentials points tipps gründe wege dinge ideen fehler schritte tricks fakten regeln conseils
    raisons façons astuces choses idées erreurs consejos razones formas maneras cosas trucos
    claves dicas motivos maneiras coisas consigli motivi modi cose manieren redenen sposobów
    powodów rzeczy способов советов причин фактов правил ошибок идей
    """
)

IRREGULAR_PLURALS = _words(
    """
    people men women children folks teeth feet mice geese sheep fish deer reindeer aircraft
    spacecraft series species media data criteria phenomena fungi cacti alumni anime manga pokemon
    pokémon sci-fi gear wildlife
    """
)
NOT_PLURALS = _words(
    """
    is was has does as its his hers this thus us yes ios os macos css js aws sms dns saas vs news
    always perhaps christmas xmas texas vegas paris physics mathematics economics analytics robotics
    series-a wordpress kubernetes canvas
    """
)

PREPOSITIONS = _words(
    """
    in of for to from on at by with about around across along within without into over under after
    before during since like than as per near among through between against according behind beyond
    """
)
CLAUSE_OPENERS = _words(
    """
    that which who whose whom where when why how what you you'll you've you're you'd your i i've i'm
    i'd we we've we're we'll they he she it every everyone everybody anyone nobody no all only if
    ever worth this these my our the a an but so
    """
)
FINITE_VERBS = _words(
    """
    is are was were have has had will won't would can can't could should may might must do don't
    did didn't aren't die dead killed kill make made say says said saw get got go face win won
    lose lost cut take took join sue sign agree accuse seek fall rise hold own earn pay paid
    control remain announce launch report reveal leave left become became invade arrested injured
    missing found hurt shot held hit likely caught stuck quit walk vote file plan back ban account
    produce emit sent advance raid attack meet reject approve warn urge vow pledge drop close
    """
)
PARTICIPLES_OF_LISTS = _words(
    """
    ranked compared reviewed tested explained rated learned revealed debunked answered visualized
    inspired based named sold created released used recommended needed guaranteed designed dedicated
    built played listed updated picked approved ordered sorted illustrated related powered filmed
    recorded discovered told set solved busted
    """
)
CASUALTIES = _words(
    "dead killed injured wounded missing arrested die dies died hurt fallecidos muertos heridos "
    "mortos feridos tote verletzte morts blessés morti feriti"
)

BEFORE_A_COUNT = _words(
    "the these those my our your his her their its top best worst only another are some a "
    "first last"
)
RANKING_VERBS = _words(
    """
    in into to of among on from out make makes made making enters enter entered crack cracks cracked
    hit hits reach reaches reached break breaks join joins miss misses inside outside within for at
    could may will would be is as finish finishes ranks ranked rated now still
    """
)
PRESENTING_VERBS = _words(
    """
    reveals revealed announces names picks lists shares ranks ranking explore discover meet
    presenting unveils releases watch see read try avoid learn follow are counting down here's
    with check
    """
)

SUPERLATIVES = _words("best worst top favorite favourite leading")
NOT_SUPERLATIVES = _words(
    "west east test rest guest forest interest protest contest request quest fest nest chest vest "
    "harvest honest modest pinterest everest budapest bucharest midwest northwest southwest digest "
    "invest suggest arrest priest pest crest unrest manifest latest"
)
JUDGEMENTS = _words(
    """
    dangerous beautiful popular famous expensive cheap important influential powerful successful
    valuable common great good amazing awesome weird strange essential useful deadly rich iconic
    inspiring surprising interesting easy simple innovative creative
    """
)
EVERYWHERE = _words("world earth globe planet history time universe internet web existence")
