# Writes the snippets of C in the kernel's tests as files in `folder`, each in a kernel if need be.

function finish(    file, head) {
    file = folder "/snippet-" NR "-" length(FILENAME) ".cu"
    head = "\n__global__ void f(const int *in, float *out) {\n__shared__ char s[4096]; int t = threadIdx.x;\n"
    if (count == 0)
        return
    if (strings[1] ~ /__global__|__kernel/)
        print strings[1] >file
    else if (strings[2] ~ /__global__|__kernel/)
        print strings[2] >file
    else if (strings[2] ~ /;/)
        print strings[1] head strings[2] "\n}" >file
    else if (strings[1] ~ /;/)
        print head strings[1] "\n}" >file
    close(file)
    split("", strings)
    count = joins = 0
}

{
    rest = $0
    while (match(rest, /"([^"\\]|\\.)*"/)) {
        if (!joins || substr(rest, 1, RSTART - 1) ~ /[^ ]/)
            count++
        string = substr(rest, RSTART + 1, RLENGTH - 2)
        rest = substr(rest, RSTART + RLENGTH)
        gsub(/\\n/, "\n", string)
        gsub(/\\"/, "\"", string)
        strings[count] = strings[count] string
        joins = 1
    }
    if (rest ~ /[^ ]/)
        joins = 0
    if (rest ~ /;$/)
        finish()
}
