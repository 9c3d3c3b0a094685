from dashboard.views.fuzzy.view import VIEW
from dashboard.views.method_page import method_page

method_page("fuzzy", VIEW)
