"""Where each known table comes from, and its limits, in Markdown."""

_PIMA = (
    "The US National Institute of Diabetes and Digestive and Kidney Diseases (NIDDK) examined 768 "
    "Akimel O'odham (Pima) women aged 21 or more, and recorded who was diagnosed with diabetes "
    "within five years (Smith and others, 1988). They are women of one community, so what holds "
    "for them need not hold for anyone else."
)

ORIGINAL = (
    f"**Your copy of the original Pima table**, recognised by its values. {_PIMA} NIDDK has asked "
    "that these rows no longer be passed on."
)
STAND_IN = (
    "**These rows are synthetic: none is a real person.** They are generated to match the Pima "
    f"table's distributions, correlations and missing values in each class.\n\n{_PIMA} NIDDK has "
    "asked that those rows no longer be passed on, so Pima Lab holds none. If you already have a "
    "copy, upload it."
)
HEART = (
    "303 patients referred for angiography at the Cleveland Clinic in the 1980s, two thirds of "
    "them men. Heart disease means a major vessel narrowed by more than half. Referred patients "
    "are far more often ill than the public. By Janosi, Steinbrunn, Pfisterer and Detrano; UCI "
    "Machine Learning Repository, CC BY 4.0."
)
BREAST_CANCER = (
    "699 needle biopsies of breast lumps from one Wisconsin hospital, 1989 to 1991. Nine features "
    "of the cells were each graded from 1 to 10 by eye, so many rows are identical. By William "
    "H. Wolberg; UCI Machine Learning Repository, CC BY 4.0."
)
PROGRESSION = (
    "442 patients who already have diabetes, with ten measurements at the start of a year. Faster "
    "progression means that the disease had advanced more than the median a year later: a cut "
    "made for teaching, not a clinical one. From Efron, Hastie, Johnstone and Tibshirani (2004), "
    "as scikit-learn ships it."
)
BRFSS = (
    "6,000 US adults who answered the CDC's telephone survey (BRFSS) in 2015, drawn at its own "
    "rate: 13.9% report diabetes or prediabetes. Every value is self-reported. Age, education and "
    "income are in rising bands, and health is rated from 1 (excellent) to 5 (poor). Prepared by "
    "Alex Teboul, CC0."
)
