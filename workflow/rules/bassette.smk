"""Bassette, exactly and by simulation.

Inputs:  the settings under `bassette`, and `seed`
Outputs: results/bassette/{loss,fair_face,simulation,convergence}.parquet
"""

SAMPLING = SETTINGS["bassette"]["simulation"]


rule bassette_loss:
    input:
        code=code("steps.exact"),
    output:
        loss="results/bassette/loss.parquet",
        fair_face="results/bassette/fair_face.parquet",
    params:
        faces=setting("bassette", "faces"),
    log:
        "results/logs/bassette_loss.log",
    shell:
        "{STEP} exact.bassette --faces {params.faces:q} --loss {output.loss:q}"
        " --fair-face {output.fair_face:q} 2> {log:q}"


rule bassette_shard:
    input:
        code=code("steps.sampling"),
    output:
        tally="results/shards/bassette/{shard}-of-{shards}.parquet",
    params:
        sampling=setting("bassette", "simulation"),
        seed=setting("seed"),
    threads: workflow.cores
    log:
        "results/logs/bassette_shard_{shard}-of-{shards}.log",
    shell:
        "{STEP} sampling.deal --game bassette --sampling {params.sampling:q} --seed {params.seed}"
        " --shard {wildcards.shard} --shards {wildcards.shards} --threads {threads}"
        " --tally {output.tally:q} 2> {log:q}"


rule bassette_simulation:
    input:
        code=code("steps.sampling"),
        tallies=expand(
            rules.bassette_shard.output.tally,
            shard=range(1, SAMPLING["shards"] + 1),
            shards=SAMPLING["shards"],
        ),
    output:
        table="results/bassette/simulation.parquet",
    log:
        "results/logs/bassette_simulation.log",
    shell:
        "{STEP} sampling.merge --game bassette --tallies {input.tallies:q} --table {output.table:q}"
        " 2> {log:q}"


rule bassette_convergence:
    input:
        code=code("steps.sampling"),
        simulation=rules.bassette_simulation.output.table,
    output:
        table="results/bassette/convergence.parquet",
    params:
        seed=setting("seed"),
    log:
        "results/logs/bassette_convergence.log",
    shell:
        "{STEP} sampling.converge --simulation {input.simulation:q} --seed {params.seed}"
        " --table {output.table:q} 2> {log:q}"
