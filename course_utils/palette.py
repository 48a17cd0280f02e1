"""The colours of every figure and explorer: Okabe and Ito's set, safe for colour-blind readers."""

BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY = "#E69F00", "#56B4E9"
INK, GREY = "#22272E", "#7A828C"

GROUPS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, GREY, INK)
