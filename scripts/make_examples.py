"""Writes the invented tables in examples/. Every run gives the same files."""

import csv
import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
PEOPLE = 5000

REGIONS = {"Capital": 30, "North": 17, "East": 21, "South": 24, "West": 8}
EDUCATION = ["Primary", "Secondary", "Vocational", "University"]
INCOMES = ["Low", "Middle", "High"]
# Each job's weight at each level of education, its share of women, and what it adds to income.
JOBS: dict[str, tuple[list[float], float, float]] = {
    "Clerk": ([2, 6, 3, 2], 0.65, 0.0),
    "Driver": ([6, 4, 2, 0.2], 0.12, -0.2),
    "Engineer": ([0, 0.3, 3, 6], 0.25, 1.2),
    "Farmer": ([6, 2, 1, 0.2], 0.30, -0.5),
    "Nurse": ([0, 1, 6, 3], 0.85, 0.3),
    "Teacher": ([0, 0.2, 1, 6], 0.70, 0.6),
    "Other": ([3, 3, 2, 2], 0.50, 0.0),
}


PATIENTS = 3000
DRUGS = ["Antibiotic", "Painkiller", "Statin"]
# Each department's name, and the weight of each drug in it.
DEPARTMENTS = {
    "CAR": ("Cardiology", [1, 1, 8]),
    "EMG": ("Emergency", [3, 6, 1]),
    "GEN": ("General medicine", [6, 2, 2]),
    "ORT": ("Orthopaedics", [1, 8, 1]),
}


def pick(rng: random.Random, weights: Mapping[str, float]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def draw_job(rng: random.Random, age: int, sex: str, level: int) -> str:
    if age < 18 or rng.random() < (0.85 if age >= 65 else 0.08):
        return ""
    weights = {
        job: by_level[level] * (women if sex == "Female" else 1 - women)
        for job, (by_level, women, _) in JOBS.items()
    }
    return pick(rng, weights)


def draw_person(rng: random.Random) -> list[object]:
    sex = pick(rng, {"Female": 51, "Male": 49})
    region = pick(rng, REGIONS)
    age = int(rng.triangular(12, 90, 30 if region == "Capital" else 45))
    age = age if age >= 16 else rng.randint(16, 19)
    schooling = rng.gauss(1.9 + 0.7 * (region == "Capital") - (age - 40) / 45, 1.0)
    level = max(0, min(1 if age < 18 else 3, int(schooling)))
    job = draw_job(rng, age, sex, level)
    earning = rng.gauss(JOBS[job][2] if job else -1.0, 0.6) + 0.2 * level + 0.4 * (sex == "Male")
    income = INCOMES[(earning > 0.2) + (earning > 1.3)]
    smoker = rng.random() < 0.36 - 0.09 * level + 0.16 * (sex == "Male")
    illness = rng.gauss(age / 40 + 0.8 * smoker, 0.6)
    health = ["Good", "Fair", "Poor"][(illness > 1.5) + (illness > 2.3)]
    return [age, sex, region, EDUCATION[level], job, income, "yes" if smoker else "no", health]


def write_table(name: str, header: str, rows: Iterable[Sequence[object]]) -> None:
    path = EXAMPLES / name
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header.split(","))
        writer.writerows(rows)


def write_people() -> None:
    rng = random.Random(1)
    header = "age,sex,region,education,job,income,smoker,health"
    write_table("people.csv", header, (draw_person(rng) for _ in range(PEOPLE)))


def draw_visit(rng: random.Random, age: int, frailty: float) -> tuple[str, str, int]:
    department = pick(rng, {"CAR": age / 50, "EMG": 1, "GEN": 1.5, "ORT": 0.7})
    urgent = rng.random() < (0.85 if department == "EMG" else 0.1 + 0.15 * frailty)
    nights = min(29, int(rng.expovariate(1 / (0.7 + 1.5 * frailty + 2 * urgent))))
    return department, "urgent" if urgent else "planned", nights


def write_hospital() -> None:
    rng = random.Random(2)
    patients: list[list[object]] = []
    visits: list[list[object]] = []
    prescriptions: list[list[object]] = []
    for patient in range(1001, 1001 + PATIENTS):
        age = rng.randint(18, 89)
        smoker = rng.random() < 0.25
        patients.append([patient, rng.choice(["Female", "Male"]), age, "yes" if smoker else "no"])
        frailty = age / 60 + 0.6 * smoker
        for _ in range(sum(rng.random() < 0.3 * frailty for _ in range(4))):
            department, admission, nights = draw_visit(rng, age, frailty)
            visit = 50001 + len(visits)
            visits.append([visit, patient, department, admission, nights])
            for _ in range(sum(rng.random() < (0.55 if nights else 0.2) for _ in range(2))):
                drug = pick(rng, dict(zip(DRUGS, DEPARTMENTS[department][1], strict=True)))
                prescriptions.append([900001 + len(prescriptions), visit, drug])
    departments = ([code, name] for code, (name, _) in DEPARTMENTS.items())
    write_table("hospital/departments.csv", "code,name", departments)
    write_table("hospital/patients.csv", "patient_id,sex,age,smoker", patients)
    write_table("hospital/visits.csv", "visit_id,patient_id,department,admission,nights", visits)
    write_table("hospital/prescriptions.csv", "prescription_id,visit_id,drug", prescriptions)


JOB_TITLES = {"Clerk": 5, "Driver": 3, "Nurse": 2, "Orderly": 1, "Carer": 1, "Engineer": 2}
# How many people live in each region for each one who was sampled.
SAMPLING = {"Capital": 260, "North": 90, "East": 150, "South": 170, "West": 60}


def draw_respondent(rng: random.Random) -> list[object]:
    region = pick(rng, REGIONS)
    age = int(rng.triangular(0, 95, 25))
    job, pay = "", ""
    if age >= 16:
        works = rng.random() < (0.75 if age < 65 else 0.1)
        job = pick(rng, JOB_TITLES) if works else "No job"
    if job not in ("", "No job"):
        level = 10.2 + 0.6 * (job == "Engineer") + 0.25 * (region == "Capital") - 0.5 * (age < 25)
        pay = "-9" if rng.random() < 0.06 else str(int(round(rng.lognormvariate(level, 0.7), -2)))
    weight = round(SAMPLING[region] * rng.lognormvariate(0, 0.3))
    return [region, age, pick(rng, {"Female": 51, "Male": 49}), job, pay, weight]


def write_labour() -> None:
    rng = random.Random(3)
    rows = (draw_respondent(rng) for _ in range(PEOPLE))
    write_table("labour.csv", "region,age,sex,job,pay,weight", rows)


if __name__ == "__main__":
    write_people()
    write_hospital()
    write_labour()
