"""Draws the bundled survey table: `python -m pima_models.tables.brfss BALANCED_FILE > brfss.csv`.

The file is A. Teboul's, which has every respondent with diabetes and as many others.
"""

import sys

import pandas as pd

ROWS = 6000
PREVALENCE = 35_346 / 253_680  # among all the respondents
_NAMES = {
    "cholesterol_check": "Cholesterol checked",
    "body_mass_index": "BMI",
    "heart_disease_or_attack": "Heart disease",
    "physical_activity": "Physically active",
    "fruits": "Daily fruit",
    "veggies": "Daily vegetables",
    "heavy_alcohol_consumption": "Heavy drinker",
    "any_healthcare": "Health cover",
    "no_doctor_because_of_cost": "Could not afford a doctor",
    "general_health": "Poor health rating",
    "mental_health": "Days of poor mental health",
    "physical_health": "Days of poor physical health",
    "sex": "Male",
    "age": "Age band",
    "education": "Education level",
    "income": "Income band",
    "diabetes_binary": "Diabetes",
}


def survey_sample(balanced: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    cases, outcome = round(ROWS * PREVALENCE), balanced.pop("diabetes_binary")
    rows = balanced.assign(diabetes_binary=outcome)
    drawn = [
        rows[outcome == k].sample(n, random_state=seed) for k, n in enumerate([ROWS - cases, cases])
    ]
    mixed = pd.concat(drawn).sample(frac=1, random_state=seed)
    return mixed.rename(columns=lambda name: _NAMES.get(name, name.replace("_", " ").capitalize()))


if __name__ == "__main__":
    survey_sample(pd.read_csv(sys.argv[1])).to_csv(sys.stdout, index=False, lineterminator="\n")
