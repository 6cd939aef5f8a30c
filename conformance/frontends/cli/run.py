"""`conformance run`."""

import click

from conformance.frontends.cli.options import shared_options
from conformance.frontends.options.kinds import Offered
from conformance.frontends.options.table import Options


@click.command("run")
@shared_options(Offered.RUN)
def command(options: Options) -> int:
    """Run case files, folders of them, single calls or a bundle; by default, the bundled suite."""
    from conformance.cases.sources import CaseSource, cases_or_suite
    from conformance.frontends.options.bundles import bundle_of, plan_for_bundle
    from conformance.frontends.options.plan import make_plan, preparing
    from conformance.session.coordinator import execute

    with preparing(options):
        bundle = bundle_of(options)
    if bundle is not None:
        with preparing(options):
            plan = plan_for_bundle(options, bundle)
        return execute(plan, lambda _: bundle.cases(), bundle.manifest.cases)

    with preparing(options):
        if options.retest:  # the folder holds its cases
            source = CaseSource(options.paths, options.calls)
        else:
            source = cases_or_suite(options.paths, options.calls)
        plan = make_plan(options, source.frameworks)
    plan.sources = source.files
    return execute(plan, lambda _: source, source.estimate())
