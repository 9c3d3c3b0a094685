from dashboard.views.c45.view import VIEW
from dashboard.views.method_page import method_page

method_page("c45", VIEW)
