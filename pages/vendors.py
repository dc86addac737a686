"""Will each vendor take this schema, and what will it stop enforcing?"""

from strictlab.ui import editors, markup, panes, state, workers
from strictlab.ui.panels import refusal, side_by_side, toolset, vendors
from strictlab.ui.session import session
from strictlab.vendors import MAIN_TARGETS
from strictlab.views.vendors import VendorOptions, vendors_view

workspace, view, named = state.current(), None, []
chosen = workspace.targets[MAIN_TARGETS.index(workspace.vendor)]
options = VendorOptions(
    workspace.targets,
    chosen,
    workspace.keep_shape,
    workspace.vendors_view,
    workspace.value,
    session().compares_large_schemas,
    workspace.first_tools,
)
with panes.answer(), panes.faults_shown_in(panes.answer()):
    named = refusal.explanation()
with panes.faults_shown_in(panes.answer()):
    view = workers.run(vendors_view, state.source(), options)

editors.mark("schema", named)
if view:
    # The line that the vendor's error is about stands out from all the others.
    editors.mark("schema", [each._replace(tone="info") for each in view.marks] if named else view.marks)
    with panes.answer():
        vendors.verdicts(view)
        vendors.findings(view)

if not panes.is_first_run():
    with panes.given():
        toolset.picker([member.label for member in view.members] if view else [])
        vendors.options(is_written_as_tool=bool(view and view.is_written_as_tool))
        markup.show(markup.note(view.recognised) if view else None)
        refusal.message_editor()
    if view:
        with panes.answer():
            vendors.what_to_send(view)
        toolset.overview(view)
        side_by_side.comparison(view)
