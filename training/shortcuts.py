"""Shows how well the labels in data/ can be guessed without the passages. An AUC of 0.5 is not at all."""

import json
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline


def report(name: str, rows: list[tuple[str, bool, str]]) -> None:
    texts, labels, groups = zip(*rows, strict=True)
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression())
    scores = cross_val_predict(model, texts, labels, groups=groups, cv=GroupKFold(5), method="decision_function")
    by_words, by_length = roc_auc_score(labels, scores), roc_auc_score(labels, [len(text) for text in texts])
    print(f"{len(rows)} {name}: AUC {by_words:.3f} by their words, {by_length:.3f} by their length")


if __name__ == "__main__":
    files = sorted((Path(__file__).parent / "data").glob("*.jsonl"))
    items = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    claims = [(claim, item["id"]) for item in items for claim in item["claims"] if claim["label"] != "nothing"]
    report("claims", [(claim["text"], claim["label"] != "supported", group) for claim, group in claims])
    report("questions", [(q["text"], bool(q["answeredBy"]), item["id"]) for item in items for q in item["questions"]])
