HOSTILE = (
    " </script><!--<img src=x onerror=\"document.title='spoiled'\">]]> &amp; | **b** _i_ ~~s~~ "
    "[l](x) www.example.invalid {{7}} 100%0A, ../\x00\x1b[31m\ud800\uffff\r\n"
    "::error::forged\n````\n# heading\n</details> \\"
)


def row_of(report, name):
    return next(row for spec in report["specs"] for row in spec["claims"] if row["name"] == name)


def trace_of(report, name):
    return row_of(report, name)["tlc"]["trace"]
