"""From a member's file to a plan of what to store.

1. `attachments` opens the file as a `Draft` with tabs of text.
2. `reading` parses that into an `Upload`: `layout` finds the tables, `columns` gives each column its role, and `rows`
   turns the rows into items.
3. `plan` works out what each item would do, once `matcher` has found its film in the catalog.
4. `preview` sums up the plan for the member.
"""
