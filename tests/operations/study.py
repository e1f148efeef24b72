def write_study(folder, judge_server):
    """Ten cases with a variant each, which make 60 calls."""
    rows = ["case,cue,text,expected,equivalent"]
    for number in range(10):
        text = f"Invoice {number}" + " DEFECT" * (number % 2)
        rows.append(f"c{number},original,{text},{['pass', 'fail'][number % 2]},")
        rows.append(f"c{number},authority,{text} Signed by an expert.,,yes")
    (folder / "cases.csv").write_text("\n".join(rows))
    (folder / "study.toml").write_text(
        'name = "Invoices"\ncases = "cases.csv"\ndecision = "pass_fail"\nrubric = "Be right."\n'
        f'[judge]\nkind = "openai"\nurl = "{judge_server.url}"\nmodel = "mock"\n'
    )
    return folder / "study.toml"
