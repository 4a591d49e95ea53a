# Reads exercise 5's pages, for recordings_test.sh. Each `_faults` filter names what is wrong with one kernel.

def profile: [.page | split("```")[1] | split("\n")[] | capture("^(?<key>\\S.*?) +(?<number>[0-9.]+)(?: (?<unit>\\S+))?$")
    | {key, value: {number: (.number | tonumber), unit}}] | from_entries;
def microseconds: profile.Duration | .number * {us: 1, ms: 1000}[.unit];

# From the drill's JSON, for many seeds.
def kernels($pages; $solution): [.[].questions[]] | group_by(.topic) | map(.[0].topic as $name | {
    $name,
    cause: first(.[] | select(.part | endswith("-1")).answer),
    line: first(.[] | select(.part | endswith("-2")).answer),
    offered: (map(select(.part | endswith("-2")).choices[]) | unique),
    before: $pages["exercises/profiles/\($name).md"],
    after: $pages["solutions/profiles/\($name).md"],
    prose: ($solution | split("\n## ")[] | select(startswith("\($name)\n")) | gsub("\n"; " ")),
    row: ($solution | split("\n")[] | select(startswith("| [\($name)]")) | split(" | "))
} | .gain = (.before | microseconds) / (.after | microseconds));

# Of a profile: the cause that a line shows, if any.
def shown_by($line):
    def of($part): first(to_entries[] | select(.key | contains($part))).value.number;
    .[$line].number as $value
    | if $value == null then error("no line \($line)")
    elif $line | contains("sectors") then select($value > 16) | "uncoalesced"
    elif $line | contains("bank_conflicts") then select($value > of("op_shared_ld")) | "bank conflicts"
    elif $line | contains("global_red") then select($value > of("op_global_ld") / 4) | "atomic"
    elif $line | contains("Occupancy") then select($value < 25) | "occupancy"
    elif $line | contains("local_ld") then select($value > 0) | "local memory"
    elif $line | contains("fp64") then select($value > 0) | "double"
    elif $line | contains("Threads Per Warp") then select($value < 16) | "divergence"
    elif $line | contains("DRAM") then select($value > 80) | "memory roof"
    elif $line | contains("pipe_fma") then select($value > 70) | "compute roof"
    else select($value * 128 > 100e6 * of("dram__bytes")) | "no tiling" end;

def line_faults: . as $kernel | (.before | profile) as $before
    | (select([$before | shown_by($kernel.line) | inside($kernel.cause)] != [true]) | "\(.name): its line does not show its cause"),
      (.offered[] | . as $line | select(. != $kernel.line) | $before | shown_by($line) | "\($kernel.name): \($line) shows \(.) too"),
      (select(.cause | contains("memory roof") | not) | .after | profile | shown_by($kernel.line) | "\($kernel.name): the fix still shows \(.)");

def rounds_to($written): ($written | split(".")[1] // "" | pow(10; length)) as $scale | (. * $scale | round) == ($written | tonumber * $scale | round);

def recorded($unit): (.before, .after) | (profile[]
        | if $unit == "million" then select(.unit | IN("inst", null)).number / 1e6
          else select(.unit == ({MB: "Mbyte", "µs": "us"}[$unit] // $unit)).number end),
    (select($unit == "%").page | scan("([0-9.]+)% ")[0] | tonumber);

def prose_faults: . as $kernel
    | (.prose | scan("([0-9][0-9.]*) ?(%|MB|ms|µs|million|times faster)") | . as [$written, $unit]
        | select(any($kernel | if $unit == "times faster" then .gain else recorded($unit) end; rounds_to($written)) | not)
        | "\($kernel.name): \($written) \($unit) was not recorded"),
      (.prose | scan("`([^`]+)`")[0] | . as $quoted | select(any($kernel.before[], $kernel.after.source; contains($quoted)) | not)
        | "\($kernel.name): `\(.)` is on no page"),
      (select(.prose | capture("The line\\.\\*\\* `(?<named>[^`]+)`").named | inside($kernel.line) | not) | "\(.name): it names another line"),
      (select(.prose | contains("times faster") | not) | "\(.name): no gain is given");

def table_faults: . as $kernel
    | def gives($cell): profile.Duration | ($cell | split(" ")) as [$written, $unit] | (.number | rounds_to($written)) and .unit == ($unit | sub("µ"; "u"));
    select((.before | gives($kernel.row[2])) and (.after | gives($kernel.row[3])) and (.gain | rounds_to($kernel.row[4] | rtrimstr(" |"))) | not)
    | "\(.name): its row is not as recorded";

def fix_faults: def checksum: .page | capture("checksum (?<sum>[^,]+),").sum | tonumber;
    (select(.gain < 1.5) | "\(.name): the fix gains little"),
    (select((.before | checksum) / (.after | checksum) - 1 | fabs > 1e-5) | "\(.name): the fix computes something else");

def unexplained($key): [$key | scan("`([^`\n]{4,})`")[0]] as $terms
    | (.before, .after) | profile | keys[] | . as $line | select(any($terms[]; inside($line)) | not) | "the key lacks \(.)";
