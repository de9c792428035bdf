"""What a user would write without sitemine."""

from collections.abc import Sequence

from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from sitemine_analysis.pages import Page


def lsa_k_means(pages: Sequence[Page], k: int) -> list[int]:
    texts = [" ".join([page.title, *(block.text for block in page.content)]) for page in pages]
    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2, max_df=0.5)
    matrix = vectorizer.fit_transform(texts)
    points = normalize(TruncatedSVD(min(100, *matrix.shape), random_state=0).fit_transform(matrix))
    groups: list[int] = KMeans(k, n_init=10, random_state=0).fit_predict(points).tolist()
    return groups
