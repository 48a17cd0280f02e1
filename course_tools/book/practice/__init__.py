"""The review pages, which ask questions from the bank."""

# Those that the bank is tested on. An exam's seeds are 128 bits, made from a class's secret.
PUBLIC_SEEDS = range(200)
FOLDER = "_practice"  # in the site
SCRIPT, STYLES = "review-page.js", "review-page.css"  # no template's name has a hyphen
TAGS = (
    f'<link rel="stylesheet" href="{FOLDER}/{STYLES}">\n'
    f'<script defer src="{FOLDER}/{SCRIPT}"></script>'
)
